package dev.seawall;

import org.jspecify.annotations.Nullable;

/** Reads one key from the database. */
@FunctionalInterface
public interface Loader<K, V> {
  /** Returns the committed value of {@code key}, or null if there is no such row. */
  @Nullable V load(K key) throws Exception;
}
