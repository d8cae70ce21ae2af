package dev.seawall.demo;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** All that an application writes to use Seawall. */
final class SeawallNode implements Node {
  private static final Duration READY_WITHIN = Duration.ofSeconds(20);

  private final Shop shop;
  private final Seawall seawall;
  private final Cache<Long, Product> products;

  SeawallNode(Shop shop, String namespace, @Nullable String redisUri) {
    this.shop = shop;
    var builder = Seawall.builder().namespace(namespace);
    seawall = (redisUri == null ? builder : builder.redis(redisUri)).build();
    products =
        seawall
            .cache("products", Long.class, Product.class)
            .bulkLoader(shop::findAll)
            .build(shop::find);
    if (!seawall.awaitReady(READY_WITHIN)) {
      seawall.close();
      throw new IllegalStateException("Seawall was not ready within " + READY_WITHIN);
    }
  }

  @Override
  public @Nullable Product read(long id) {
    return products.get(id);
  }

  @Override
  public long write(long id) {
    return products.updateAndGet(id, () -> shop.change(id)).result();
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
