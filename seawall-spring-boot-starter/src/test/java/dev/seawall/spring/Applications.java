package dev.seawall.spring;

import dev.seawall.testkit.RedisServer;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;

/** Application contexts with the starter, on one Redis that lasts as long as the test JVM. */
final class Applications {
  private Applications() {}

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class Caching {}

  private static final class Shared {
    static final RedisServer REDIS = RedisServer.start();

    static {
      Runtime.getRuntime().addShutdownHook(new Thread(REDIS::close));
    }
  }

  /** Times that a busy machine does not reach. */
  static String[] patient() {
    return new String[] {
      "seawall.lease-time=3s",
      "seawall.redis-deadline=10s",
      "seawall.startup-wait=1m",
      "seawall.guard.max-wait=1m"
    };
  }

  /** With no connection set, to be given one. */
  static ApplicationContextRunner runner() {
    return new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(SeawallAutoConfiguration.class))
        .withUserConfiguration(Caching.class);
  }

  static ApplicationContextRunner singleNode() {
    return runner().withPropertyValues("seawall.single-node=true");
  }

  /** One node of the shared namespace. */
  static ConfigurableApplicationContext node(Class<?>... beans) {
    return node(context -> context.register(beans));
  }

  static ConfigurableApplicationContext node(Consumer<AnnotationConfigApplicationContext> setUp) {
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    TestPropertyValues.of(patient())
        .and("spring.data.redis.url=" + Shared.REDIS.uri())
        .applyTo(context);
    setUp.accept(context);
    context.register(Caching.class, SeawallAutoConfiguration.class);
    context.refresh();
    return context;
  }
}
