package dev.seawall.demo;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Cache-aside on a map of the node's own, for a machine with no Redis. */
final class MapCacheAside extends CacheAsideNode {
  private final Map<Long, Product> products = new ConcurrentHashMap<>();

  MapCacheAside(Shop shop) {
    super(shop);
  }

  @Override
  @Nullable Product lookUp(long id) {
    return products.get(id);
  }

  @Override
  void store(Product product) {
    products.put(product.id(), product);
  }

  @Override
  void delete(long id) {
    products.remove(id);
  }

  @Override
  public long localHits() {
    return hits();
  }

  @Override
  public long redisHits() {
    return 0;
  }

  @Override
  public void close() {
    products.clear();
  }
}
