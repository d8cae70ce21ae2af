package dev.seawall.spring;

import static java.util.Objects.requireNonNull;

import dev.seawall.BulkLoader;
import dev.seawall.KeyScan;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What only code can say of an annotated cache. Declare one as a bean:
 *
 * <pre>{@code
 * CacheRules.of("products", Long.class, Product.class).validKeys(id -> id > 0).knownKeys(dao::ids)
 * }</pre>
 *
 * <p>Each method means what its namesake in {@link dev.seawall.CacheBuilder} does. A call whose key
 * is not of the key type runs uncached.
 */
public final class CacheRules<K, V> {
  final String cache;
  final Class<K> keyType;
  final Class<V> valueType;

  @Nullable UnaryOperator<K> normalizer;
  @Nullable Predicate<? super K> validKeys;
  @Nullable KeyScan<K> knownKeys;
  @Nullable BulkLoader<K, V> bulkLoader;
  @Nullable Function<? super K, ? extends @Nullable V> fallback;

  private CacheRules(String cache, Class<K> keyType, Class<V> valueType) {
    this.cache = requireNonNull(cache, "cache");
    this.keyType = requireNonNull(keyType, "keyType");
    this.valueType = requireNonNull(valueType, "valueType");
  }

  /**
   * Starts the rules of one cache.
   *
   * @param keyType that of a single value: a number, a string, a UUID or an enum
   * @param valueType what its methods return, inside any {@code Optional}, future or {@code Mono}
   */
  public static <K, V> CacheRules<K, V> of(String cache, Class<K> keyType, Class<V> valueType) {
    return new CacheRules<>(cache, keyType, valueType);
  }

  /** Maps all spellings of a key to one. The method still gets its argument as it was given. */
  public CacheRules<K, V> normalizeKeys(UnaryOperator<K> normalizer) {
    this.normalizer = requireNonNull(normalizer, "normalizer");
    return this;
  }

  /** For a key that fails this rule the method is not called, and its result is null or empty. */
  public CacheRules<K, V> validKeys(Predicate<? super K> rule) {
    validKeys = requireNonNull(rule, "rule");
    return this;
  }

  /** Turns the Bloom filter on. Every insert must then evict or put its key. */
  public CacheRules<K, V> knownKeys(KeyScan<K> scan) {
    knownKeys = requireNonNull(scan, "scan");
    return this;
  }

  /**
   * Merges misses into calls of {@code loader}, which takes the place of each {@code @Cacheable}
   * method that has this cache alone, returns the value type and has no {@code unless}.
   */
  public CacheRules<K, V> bulkLoader(BulkLoader<K, V> loader) {
    bulkLoader = requireNonNull(loader, "loader");
    return this;
  }

  /** Answers a call that the guard refused, or whose method threw. The answer is never cached. */
  public CacheRules<K, V> fallback(Function<? super K, ? extends @Nullable V> fallback) {
    this.fallback = requireNonNull(fallback, "fallback");
    return this;
  }
}
