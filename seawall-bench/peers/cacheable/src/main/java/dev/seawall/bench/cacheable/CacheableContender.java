package dev.seawall.bench.cacheable;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.seawall.bench.contender.AnnotatedContender;
import dev.seawall.bench.contender.Catalog;
import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.MutableCatalog;
import dev.seawall.bench.contender.MutableProduct;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.contender.Setup;
import dev.seawall.spring.SeawallAutoConfiguration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** Calls of {@code @Cacheable} and {@code @CacheEvict} methods through Spring's proxy. */
public final class CacheableContender {
  private CacheableContender() {}

  /** The application's service. */
  @EnableCaching(proxyTargetClass = true)
  public static class Items implements AnnotatedContender.Service {
    private final Database database;

    Items(Database database) {
      this.database = database;
    }

    @Override
    @Cacheable("products")
    public @Nullable Product product(Object key) {
      return (Product) database.find(key);
    }

    @Override
    @Cacheable("mutable-products")
    public @Nullable MutableProduct mutableProduct(Object key) {
      return (MutableProduct) database.find(key);
    }

    @Override
    @Cacheable("catalogs")
    public @Nullable Catalog catalog(Object key) {
      return (Catalog) database.find(key);
    }

    @Override
    @Cacheable("mutable-catalogs")
    public @Nullable MutableCatalog mutableCatalog(Object key) {
      return (MutableCatalog) database.find(key);
    }

    @Override
    @CacheEvict(cacheNames = "products", key = "#p0")
    public void change(Object key, Runnable write) {
      write.run();
    }
  }

  /** The starter with its defaults. */
  public static Contender overSeawall(Setup setup) {
    return starter(setup, Map.of());
  }

  public static Contender sharing(Setup setup) {
    return starter(setup, Map.of("seawall.defaults.share-values", true));
  }

  public static Contender noWait(Setup setup) {
    return starter(setup, Map.of("seawall.defaults.no-wait", true));
  }

  private static Contender starter(Setup setup, Map<String, Object> variant) {
    var context = new AnnotationConfigApplicationContext();
    Map<String, Object> properties = new HashMap<>(variant);
    properties.put("seawall.redis-url", setup.redisUri());
    properties.put("seawall.namespace", setup.name());
    properties.put("seawall.redis-deadline", Setup.PATIENT_DEADLINE.toString());
    properties.put("seawall.defaults.local-size", setup.localSize());
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("bench", properties));
    context.register(SeawallAutoConfiguration.class);
    Items items = start(context, setup);
    return new AnnotatedContender(items, setup, context::close) {
      /** The annotated method runs between a mark and its release, so it needs no second call. */
      @Override
      public void update(Object key, Runnable write) {
        items.change(key, write);
      }
    };
  }

  /** The limit: Spring's own interceptor on a bounded Caffeine cache with no expiry. */
  public static Contender overCaffeine(Setup setup) {
    var context = new AnnotationConfigApplicationContext();
    CaffeineCacheManager caches = new CaffeineCacheManager();
    caches.setCaffeine(Caffeine.newBuilder().maximumSize(setup.localSize()));
    context.registerBean(CaffeineCacheManager.class, () -> caches);
    return new AnnotatedContender(start(context, setup), setup, context::close);
  }

  private static Items start(AnnotationConfigApplicationContext context, Setup setup) {
    context.registerBean(Items.class, () -> new Items(setup.database()));
    context.refresh();
    return context.getBean(Items.class);
  }
}
