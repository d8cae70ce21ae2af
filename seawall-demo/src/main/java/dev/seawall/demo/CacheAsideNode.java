package dev.seawall.demo;

import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The usual hand-written way: look up, on a miss load and store, and delete after a write. */
abstract class CacheAsideNode implements Node {
  private final Shop shop;
  private final LongAdder hits = new LongAdder();

  CacheAsideNode(Shop shop) {
    this.shop = shop;
  }

  abstract @Nullable Product lookUp(long id);

  abstract void store(Product product);

  abstract void delete(long id);

  @Override
  public final @Nullable Product read(long id) {
    Product cached = lookUp(id);
    if (cached != null) {
      hits.increment();
      return cached;
    }
    Product loaded = shop.find(id);
    if (loaded != null) {
      store(loaded);
    }
    return loaded;
  }

  @Override
  public final long write(long id) {
    long version = shop.change(id);
    delete(id);
    return version;
  }

  final long hits() {
    return hits.sum();
  }
}
