package dev.seawall.spring.actuate;

import dev.seawall.Seawall;
import dev.seawall.micrometer.SeawallMetrics;
import dev.seawall.micrometer.SeawallObservations;
import dev.seawall.spring.SeawallAutoConfiguration;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** The meters of every cache, annotated or typed, and an observation of each load. */
@AutoConfiguration(after = SeawallAutoConfiguration.class)
@ConditionalOnBean(Seawall.class)
@ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
public final class SeawallMetricsAutoConfiguration {
  SeawallMetricsAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  SeawallMetrics seawallMetrics(Seawall seawall) {
    return new SeawallMetrics(seawall);
  }

  @Bean
  SmartInitializingSingleton seawallObservations(
      Seawall seawall, ObjectProvider<ObservationRegistry> registries) {
    return () -> registries.ifUnique(registry -> SeawallObservations.install(seawall, registry));
  }
}
