package dev.seawall.bench.jetcache;

import com.alicp.jetcache.AbstractCacheBuilder;
import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.anno.Cached;
import com.alicp.jetcache.anno.config.EnableMethodCache;
import com.alicp.jetcache.anno.support.GlobalCacheConfig;
import com.alicp.jetcache.anno.support.JetCacheBaseBeans;
import dev.seawall.bench.contender.AnnotatedContender;
import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.MutableProduct;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.contender.Setup;
import io.lettuce.core.RedisClient;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Import;

/** Calls of JetCache's {@code @Cached} methods through Spring's proxy, with both tiers. */
public final class CachedContender {
  private CachedContender() {}

  /** The application's service. */
  @EnableMethodCache(basePackages = "dev.seawall.bench", proxyTargetClass = true)
  @Import(JetCacheBaseBeans.class)
  public static class Items implements AnnotatedContender.Service {
    private final Database database;

    Items(Database database) {
      this.database = database;
    }

    @Override
    @Cached(
        name = "products",
        expire = 600,
        cacheType = CacheType.BOTH,
        syncLocal = true,
        localLimit = Setup.DEFAULT_LOCAL_SIZE)
    public @Nullable Product product(Long id) {
      return (Product) database.find(id);
    }

    @Override
    @Cached(
        name = "mutable",
        expire = 600,
        cacheType = CacheType.BOTH,
        syncLocal = true,
        localLimit = Setup.DEFAULT_LOCAL_SIZE)
    public @Nullable MutableProduct mutableProduct(Long id) {
      return (MutableProduct) database.find(id);
    }
  }

  /** Its cheapest key: no expression, and no conversion to JSON. */
  private static CacheBuilder byFirstArgument(CacheBuilder tier) {
    ((AbstractCacheBuilder<?>) tier)
        .setKeyConvertor(key -> key instanceof Object[] arguments ? arguments[0] : key);
    return tier;
  }

  public static Contender open(Setup setup) {
    RedisClient client = RedisClient.create(setup.redisUri());
    GlobalCacheConfig config = new GlobalCacheConfig();
    config.setLocalCacheBuilders(
        Map.of(CacheConsts.DEFAULT_AREA, byFirstArgument(JetCacheContender.localTier())));
    config.setRemoteCacheBuilders(
        Map.of(CacheConsts.DEFAULT_AREA, byFirstArgument(JetCacheContender.remoteTier(client))));
    var context = new AnnotationConfigApplicationContext();
    context.registerBean(GlobalCacheConfig.class, () -> config);
    context.registerBean(Items.class, () -> new Items(setup.database()));
    context.refresh();
    return new AnnotatedContender(
        context.getBean(Items.class),
        setup,
        () -> {
          context.close();
          client.shutdown();
        });
  }
}
