package dev.seawall.spring.actuate;

import dev.seawall.Seawall;
import dev.seawall.spring.SeawallAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator, whose interface Boot 3 and Boot 4 keep in different packages. */
@AutoConfiguration(after = SeawallAutoConfiguration.class)
@ConditionalOnBean(Seawall.class)
@ConditionalOnProperty(name = "management.health.seawall.enabled", matchIfMissing = true)
public final class SeawallHealthAutoConfiguration {
  SeawallHealthAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  static class Boot3 {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator seawallHealthIndicator(
        Seawall seawall) {
      NodeHealth health = new NodeHealth(seawall);
      return () -> {
        NodeHealth.Report report = health.report();
        return org.springframework.boot.actuate.health.Health.status(report.status())
            .withDetails(report.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  static class Boot4 {
    @Bean
    org.springframework.boot.health.contributor.HealthIndicator seawallHealthIndicator(
        Seawall seawall) {
      NodeHealth health = new NodeHealth(seawall);
      return () -> {
        NodeHealth.Report report = health.report();
        return org.springframework.boot.health.contributor.Health.status(report.status())
            .withDetails(report.details())
            .build();
      };
    }
  }
}
