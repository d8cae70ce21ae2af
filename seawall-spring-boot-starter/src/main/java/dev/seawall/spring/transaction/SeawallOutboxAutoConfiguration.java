package dev.seawall.spring.transaction;

import dev.seawall.Seawall;
import dev.seawall.jdbc.Outbox;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The outbox, on the application's DataSource, if {@code seawall.outbox.enabled} is true. */
@AutoConfiguration
@EnableConfigurationProperties(OutboxProperties.class)
public final class SeawallOutboxAutoConfiguration {
  SeawallOutboxAutoConfiguration() {}

  /**
   * Never lazy, as nothing asks for it. It comes after the migrations, which may create its table,
   * or refuse a schema in which they find one.
   */
  @Bean
  @Lazy(false)
  @DependsOnDatabaseInitialization
  @ConditionalOnMissingBean
  @Conditional(Enabled.class)
  Outbox seawallOutbox(
      Seawall seawall, ObjectProvider<DataSource> pools, OutboxProperties settings) {
    DataSource pool = pools.getIfUnique();
    if (pool == null) {
      throw new IllegalStateException(
          "seawall.outbox.enabled needs one DataSource, or a primary one. With several, declare an Outbox bean for each.");
    }
    return Outbox.builder(seawall, pool)
        .table(settings.table())
        .createTable(settings.createTable())
        .pollEvery(settings.pollEvery())
        .start();
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
  static final class Meters {
    @Bean
    MeterBinder seawallOutboxMeters(ListableBeanFactory beans) {
      return registry ->
          beans.getBeansOfType(Outbox.class).forEach((name, one) -> bind(name, one, registry));
    }

    private static void bind(String name, Outbox outbox, MeterRegistry registry) {
      Gauge.builder("seawall.outbox.waiting", outbox, one -> one.stats().waitingRows())
          .description("Rows at the last poll, counted up to 5,000")
          .tag("outbox", name)
          .register(registry);
      FunctionCounter.builder("seawall.outbox.relayed", outbox, one -> one.stats().relayedRows())
          .description("Rows that this node delivered in their writer's place")
          .tag("outbox", name)
          .register(registry);
      Gauge.builder("seawall.outbox.failing", outbox, one -> one.stats().failing() ? 1 : 0)
          .description("1 while the table is out of reach")
          .tag("outbox", name)
          .register(registry);
    }
  }

  /** Reads the flag as binding does. Spring's own condition would take "yes" and "on" for false. */
  static final class Enabled implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return context.getEnvironment().getProperty("seawall.outbox.enabled", Boolean.class, false);
    }
  }
}
