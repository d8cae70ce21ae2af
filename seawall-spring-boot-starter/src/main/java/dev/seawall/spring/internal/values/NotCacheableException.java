package dev.seawall.spring.internal.values;

import dev.seawall.spi.UncacheableException;
import org.jspecify.annotations.Nullable;

/** A key or a type cannot be cached. The message names the type and the reason, not the content. */
public final class NotCacheableException extends UncacheableException {
  NotCacheableException(@Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
