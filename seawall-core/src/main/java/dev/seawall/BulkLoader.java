package dev.seawall;

import java.util.Map;
import java.util.Set;

/** Reads several keys from the database in one query. */
@FunctionalInterface
public interface BulkLoader<K, V> {
  /** Returns the committed values of {@code keys}. A key that is left out is absent. */
  Map<? extends K, ? extends V> loadAll(Set<K> keys) throws Exception;
}
