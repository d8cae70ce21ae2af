package dev.seawall.demo.replay;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import dev.seawall.demo.shop.Product;
import dev.seawall.demo.shop.ProductRepository;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that an application writes to use Seawall without Spring's annotations. */
final class SeawallNode implements Node {
  private static final Duration READY_WITHIN = Duration.ofSeconds(20);

  private final ProductRepository repository;
  private final Seawall seawall;
  private final Cache<Long, Product> products;

  SeawallNode(ProductRepository repository, String namespace, @Nullable String redisUri) {
    this.repository = repository;
    var builder = Seawall.builder().namespace(namespace);
    seawall = (redisUri == null ? builder : builder.redis(redisUri)).build();
    products =
        seawall
            .cache("products", Long.class, Product.class)
            .bulkLoader(repository::findAll)
            .build(id -> repository.find(id).orElse(null));
    if (!seawall.awaitReady(READY_WITHIN)) {
      seawall.close();
      throw new IllegalStateException("Seawall was not ready within " + READY_WITHIN);
    }
  }

  @Override
  public Optional<Product> read(long id) {
    return Optional.ofNullable(products.get(id));
  }

  @Override
  public void sell(long id) {
    products.update(id, () -> repository.sell(id));
  }

  @Override
  public long localHits() {
    return products.stats().localHits();
  }

  @Override
  public long redisHits() {
    return products.stats().redisHits();
  }

  @Override
  public void close() {
    seawall.close();
  }
}
