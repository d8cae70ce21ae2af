package dev.seawall.demo.drill;

import static java.util.Objects.requireNonNullElse;

import dev.seawall.Cache;
import dev.seawall.NodeStats;
import dev.seawall.Seawall;
import dev.seawall.demo.shop.Catalog;
import dev.seawall.demo.shop.Product;
import dev.seawall.demo.shop.ShopApplication;
import dev.seawall.demo.stage.Stop;
import dev.seawall.spring.SeawallCacheManager;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.StandardEnvironment;

/** A node of Seawall's side: the shop, as a Spring Boot application of its own. */
final class ShopNode implements Storefront {
  private final ConfigurableApplicationContext context;
  private final Catalog catalog;
  private final Seawall seawall;

  /**
   * @param webBeans null for a node that serves no HTTP
   */
  ShopNode(DataSource pool, Map<String, Object> properties, @Nullable List<Object> webBeans) {
    context =
        new SpringApplicationBuilder(ShopApplication.class)
            .environment(only(properties))
            .properties(
                "spring.config.location=classpath:shop.yaml",
                "logging.register-shutdown-hook=false")
            .registerShutdownHook(false)
            .web(webBeans == null ? WebApplicationType.NONE : WebApplicationType.SERVLET)
            .initializers(
                starting -> {
                  var beans = starting.getBeanFactory();
                  beans.registerSingleton("dataSource", pool);
                  requireNonNullElse(webBeans, List.of())
                      .forEach(bean -> beans.registerSingleton(bean.getClass().getName(), bean));
                })
            .run();
    catalog = context.getBean(Catalog.class);
    seawall = context.getBean(Seawall.class);
  }

  /** Variables meant for the user's own application must not move the demo off loopback. */
  private static StandardEnvironment only(Map<String, Object> properties) {
    return new StandardEnvironment() {
      @Override
      protected void customizePropertySources(MutablePropertySources sources) {
        sources.addFirst(new MapPropertySource("demo", properties));
      }
    };
  }

  String property(String name) {
    return context.getEnvironment().getRequiredProperty(name);
  }

  Duration duration(String property) {
    return DurationStyle.detectAndParse(property(property));
  }

  @Override
  public Optional<Product> read(String cache, long id) {
    return cache.equals(Load.OFFERS) ? catalog.offer(id) : catalog.product(id);
  }

  @Override
  public void sell(long id) {
    catalog.sell(id);
  }

  @Override
  public void preload(String name, Set<Long> ids, Stop stop) {
    Cache<String, ?> cache = context.getBean(SeawallCacheManager.class).seawallCache(name);
    List<String> keys = ids.stream().map(String::valueOf).toList();
    cache.invalidateAll(keys);
    // It would wait for a Redis that Ctrl-C has ended.
    CompletableFuture<?> warmUp = cache.warmUp(keys).completion();
    stop.waitUntil("the cache was filled", warmUp::isDone);
    warmUp.join();
  }

  @Override
  public boolean isReadyFor(Load load) {
    NodeStats stats = seawall.stats();
    // After an outage the filter takes some seconds, which only a flood has to wait for.
    return !stats.degraded()
        && stats.pendingKeys() == 0
        && (load.absent() == 0 || seawall.awaitReady(Duration.ZERO));
  }

  @Override
  public void close() {
    context.close();
  }
}
