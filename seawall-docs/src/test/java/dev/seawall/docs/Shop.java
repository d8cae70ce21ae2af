package dev.seawall.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import dev.seawall.testkit.MariaDbServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What the samples take for granted. Each gets a new node, fresh rows and empty caches. */
public class Shop implements AutoCloseable {
  public record Product(long id, long shopId, String category, String name) {
    public static Product unavailable(long id) {
      return new Product(id, 0, "", "Unavailable");
    }

    public Product withName(String name) {
      return new Product(id, shopId, category, name);
    }
  }

  public record Shelf(long shopId, String category) {}

  public record Token(String id, Instant expiresAt) {}

  @EnableCaching
  @EnableAutoConfiguration
  static class Application {}

  public final String user = MariaDbServer.USER;
  public final String password = MariaDbServer.PASSWORD;
  public final Product product = new Product(42, 7, "drinks", "Tea");
  public final MeterRegistry meterRegistry = new SimpleMeterRegistry();
  public final ObservationRegistry observationRegistry = ObservationRegistry.create();
  public final String jdbcUrl;
  public final DataSource pool;
  public final ProductDao dao;
  public final Seawall seawall;
  public final Cache<Long, Product> products;
  public final Cache<Shelf, String> shelves;
  public final Cache<String, String> pages;
  public final Cache<String, String> bestSellers;

  public Shop(String redisUri, String jdbcUrl) {
    this.jdbcUrl = jdbcUrl;
    pool = new DriverManagerDataSource(jdbcUrl);
    dao = new ProductDao(pool);
    dao.reset(product);
    // Some samples print a count of loads, which a lapsed read lease would change.
    seawall =
        start(Seawall.builder().namespace("samples").leaseTime(Duration.ofSeconds(3)), redisUri);
    // The obvious names are left to the samples.
    products = seawall.cache("shop-products", Long.class, Product.class).build(dao::find);
    shelves = seawall.cache("shop-shelves", Shelf.class, String.class).build(Shelf::category);
    pages = seawall.cache("shop-pages", String.class, String.class).build(key -> key);
    bestSellers = seawall.cache("shop-best", String.class, String.class).build(key -> key);
  }

  static Seawall start(Seawall.Builder builder, String redisUri) {
    Seawall node = builder.redis(redisUri).redisDeadline(Duration.ofSeconds(10)).build();
    assertThat(node.awaitReady(Duration.ofSeconds(60))).isTrue();
    return node;
  }

  /** Starts Spring Boot on this node and database, with one more bean. */
  ConfigurableApplicationContext boot(Class<?> bean, String... properties) {
    return new SpringApplicationBuilder(Application.class, bean)
        .properties(properties)
        .initializers(
            context -> {
              context.getBeanFactory().registerSingleton("seawall", seawall);
              context.getBeanFactory().registerSingleton("dataSource", pool);
              context.getBeanFactory().registerSingleton("dao", dao);
            })
        .run();
  }

  @Override
  public void close() {
    seawall.control().onEachCache(Cache::clear);
    seawall.close();
  }
}
