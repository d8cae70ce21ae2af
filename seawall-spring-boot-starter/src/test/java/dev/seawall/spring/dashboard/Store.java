package dev.seawall.spring.dashboard;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import java.time.Duration;
import java.util.UUID;
import org.springframework.cache.annotation.Cacheable;

/** An application's caches, typed and annotated. Every value holds {@link #SECRET}. */
public class Store {
  static final String SECRET = "s3cret-value";

  record Line(long order, String sku) {}

  enum Size {
    SMALL,
    LARGE
  }

  /** The caches of the typed API. */
  static final class Typed {
    final Cache<Long, String> products;
    final Cache<String, String> pages;
    final Cache<Line, String> lines;

    Typed(Seawall seawall) {
      products =
          seawall
              .cache("products", Long.class, String.class)
              .knownKeys(sink -> sink.accept(42L))
              .rebuildFilterEvery(Duration.ofSeconds(1))
              .build(id -> id == 42 ? SECRET : null);
      pages = seawall.cache("pages", String.class, String.class).build(key -> SECRET);
      lines = seawall.cache("order lines/v1.0", Line.class, String.class).build(key -> SECRET);
      seawall.cache("users", UUID.class, String.class).build(key -> SECRET);
      seawall.cache("sizes", Size.class, String.class).build(key -> SECRET);
    }
  }

  @Cacheable("prices")
  public String price(long product, String currency) {
    return SECRET;
  }
}
