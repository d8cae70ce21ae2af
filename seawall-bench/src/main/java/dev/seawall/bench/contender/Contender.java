package dev.seawall.bench.contender;

import java.util.Collection;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One read-through cache on one node, with connections of its own, ready to serve. */
public interface Contender extends AutoCloseable {
  /** The value of {@code key}, loaded on a miss; null if there is no such row. */
  @Nullable Item get(Long key);

  /** The values of {@code keys}, in as few round trips as the contender can. */
  Collection<?> getAll(Set<Long> keys);

  /** Drops {@code key}, the way an application does after a commit. */
  void invalidate(Long key);

  /** Puts {@code keys} in every tier, by the quickest way. Never timed. */
  default void fill(Set<Long> keys) {
    getAll(keys);
  }

  /** Starts to count local hits, which may slow them, and returns the running count. */
  default LongSupplier countLocalHits() {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " counts no local hits");
  }

  @Override
  void close();
}
