package dev.seawall;

import java.util.function.Consumer;

/** Streams every key that exists, from the primary database. */
@FunctionalInterface
public interface KeyScan<K> {
  /** Gives each key to {@code sink}, from one thread at a time, and returns after the last. */
  void scan(Consumer<K> sink) throws Exception;
}
