package dev.seawall.cdc.internal.relay;

import dev.seawall.cdc.internal.mapping.Target;
import org.jspecify.annotations.Nullable;

/** What passes from the log to the {@link Courier}, in order. */
sealed interface Item {
  /** A null key stands for the whole cache. */
  record Change(Target cache, @Nullable Object key) implements Item {}

  record Position(String text) implements Item {}

  /** A heartbeat of this reader, with {@link System#nanoTime} from before it was written. */
  record Beat(long writtenAt) implements Item {}
}
