package dev.seawall.bench.cacheable;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.seawall.bench.contender.AnnotatedContender;
import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.MutableProduct;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.contender.Setup;
import dev.seawall.spring.SeawallAutoConfiguration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** Calls of {@code @Cacheable} methods through Spring's proxy. */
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
    public @Nullable Product product(Long id) {
      return (Product) database.find(id);
    }

    @Override
    @Cacheable("mutable-products")
    public @Nullable MutableProduct mutableProduct(Long id) {
      return (MutableProduct) database.find(id);
    }
  }

  /** The starter with its defaults. */
  public static Contender overSeawall(Setup setup) {
    var context = new AnnotationConfigApplicationContext();
    Map<String, Object> properties =
        Map.of(
            "spring.data.redis.url", setup.redisUri(),
            "seawall.namespace", setup.name(),
            "seawall.defaults.local-size", setup.localSize());
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("bench", properties));
    context.register(SeawallAutoConfiguration.class);
    return start(context, setup);
  }

  /** The limit: Spring's own interceptor on a bounded Caffeine cache with no expiry. */
  public static Contender overCaffeine(Setup setup) {
    var context = new AnnotationConfigApplicationContext();
    CaffeineCacheManager caches = new CaffeineCacheManager();
    caches.setCaffeine(Caffeine.newBuilder().maximumSize(setup.localSize()));
    context.registerBean(CaffeineCacheManager.class, () -> caches);
    return start(context, setup);
  }

  private static Contender start(AnnotationConfigApplicationContext context, Setup setup) {
    context.registerBean(Items.class, () -> new Items(setup.database()));
    context.refresh();
    return new AnnotatedContender(context.getBean(Items.class), setup, context::close);
  }
}
