package dev.seawall.bench.contender;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One read-through cache on one node, with connections of its own, ready to serve. Its keys have
 * the {@link KeyShape} of its database.
 */
public interface Contender extends AutoCloseable {
  /** The value of {@code key}, loaded on a miss; null if there is no such row. */
  @Nullable Item get(Object key);

  /** The values of {@code keys}, in as few round trips as the contender can. */
  default Collection<? extends Item> getAll(Set<Object> keys) {
    return keys.stream().map(this::get).toList();
  }

  /** The value of a key that is cached, without blocking. */
  default CompletableFuture<?> getAsync(Object key) {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " can only block");
  }

  /** Drops {@code key}, the way an application does after a commit. */
  void invalidate(Object key);

  /** Runs {@code write} as safely as the contender can: by default, between two deletes. */
  default void update(Object key, Runnable write) {
    invalidate(key);
    write.run();
    invalidate(key);
  }

  /** Puts {@code keys} in every tier, by the quickest way. Never timed. */
  default void fill(Set<Object> keys) {
    getAll(keys);
  }

  /** Starts to count local hits, which may slow them, and returns the running count. */
  default LongSupplier countLocalHits() {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " counts no local hits");
  }

  @Override
  void close();
}
