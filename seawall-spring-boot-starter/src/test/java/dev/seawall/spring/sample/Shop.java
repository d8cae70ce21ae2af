package dev.seawall.spring.sample;

import java.io.Serializable;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** An application as it would be written for Spring's Redis cache. It knows nothing of Seawall. */
@SpringBootConfiguration
@EnableAutoConfiguration
@EnableCaching
@Import(Shop.Products.class)
public class Shop {
  /** Serializable, as Spring's Redis cache asks. */
  public record Product(long id, int version) implements Serializable {}

  /** Runs after each query, as a slow network would. */
  public interface Latency {
    void pass() throws InterruptedException;
  }

  public static class Products {
    private final JdbcTemplate jdbc;

    public Products(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
      jdbc.execute("create table product as select x id, 1 version from system_range(1, 10)");
    }

    @Cacheable(cacheNames = "products", key = "#id")
    public Product find(long id, Latency latency) throws InterruptedException {
      int version = jdbc.queryForObject("select version from product where id = ?", int.class, id);
      latency.pass();
      return new Product(id, version);
    }

    @Transactional
    @CacheEvict("products")
    public int update(long id) {
      return jdbc.queryForObject(
          "select version from final table (update product set version = version + 1 where id = ?)",
          int.class,
          id);
    }
  }
}
