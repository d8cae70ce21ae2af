package dev.seawall.demo.aside;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.seawall.demo.shop.Product;
import dev.seawall.demo.shop.ProductRepository;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** Looks up; on a miss loads and stores, absent rows too; and deletes after a write. */
public final class CacheAside {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ABSENT = "";
  private static final Duration ABSENT_TTL = Duration.ofSeconds(30);

  private final ProductRepository products;
  private final Store store;
  private final Map<String, Duration> ttls;
  private final LongAdder hits = new LongAdder();

  /** Has a cache for each name in {@code ttls}. */
  public CacheAside(ProductRepository products, Store store, Map<String, Duration> ttls) {
    this.products = products;
    this.store = store;
    this.ttls = ttls;
  }

  public Optional<Product> read(String cache, long id) {
    String cached = store.get(key(cache, id));
    if (cached != null) {
      hits.increment();
      return cached.equals(ABSENT) ? Optional.empty() : Optional.of(parse(cached));
    }
    Optional<Product> loaded = products.find(id);
    store.set(
        Map.of(key(cache, id), loaded.map(CacheAside::print).orElse(ABSENT)),
        loaded.isPresent() ? ttl(cache) : ABSENT_TTL);
    return loaded;
  }

  public void sell(long id) {
    products.sell(id);
    store.delete(ttls.keySet().stream().map(cache -> key(cache, id)).toList());
  }

  /** Fills the cache from one query, as a job before a sale would. */
  public void preload(String cache, Set<Long> ids) {
    store.set(
        products.findAll(ids).values().stream()
            .collect(Collectors.toMap(product -> key(cache, product.id()), CacheAside::print)),
        ttl(cache));
  }

  public long hits() {
    return hits.sum();
  }

  private Duration ttl(String cache) {
    return requireNonNull(ttls.get(cache), cache);
  }

  private static String key(String cache, long id) {
    return cache + ":" + id;
  }

  private static String print(Product product) {
    try {
      return JSON.writeValueAsString(product);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Product parse(String json) {
    try {
      return JSON.readValue(json, Product.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
