package dev.seawall.demo.shop;

import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Spring's own annotations, and no lock, null marker, random TTL or second delete around them. */
@Service
public class Catalog {
  private final ProductRepository products;

  Catalog(ProductRepository products) {
    this.products = products;
  }

  @Cacheable("products")
  public Optional<Product> product(long id) {
    return products.find(id);
  }

  /** The product as a flash sale shows it. This cache has a TTL of seconds. */
  @Cacheable("offers")
  public Optional<Product> offer(long id) {
    return products.find(id);
  }

  /** Returns false if there is no such product. */
  @CacheEvict({"products", "offers"})
  public boolean sell(long id) {
    return products.sell(id);
  }

  /** An insert evicts too: that is how the filter of every node learns of the new key. */
  @CacheEvict(
      cacheNames = {"products", "offers"},
      key = "#id")
  public void add(long id, String name) {
    products.insert(id, name);
  }
}
