package dev.seawall.spi;

import dev.seawall.Loader;

/**
 * Stands in where each call brings its own loader. The filter of such a cache has no spot check.
 *
 * @param message for a caller who brings none
 */
public record NoLoader<K, V>(String message) implements Loader<K, V> {
  @Override
  public V load(K key) {
    throw new IllegalStateException(message);
  }
}
