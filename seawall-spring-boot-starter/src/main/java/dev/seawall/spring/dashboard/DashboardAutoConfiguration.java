package dev.seawall.spring.dashboard;

import dev.seawall.Seawall;
import dev.seawall.spring.SeawallAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.filter.reactive.ServerWebExchangeContextFilter;

/**
 * The {@code seawall} endpoint, in a web application whose Actuator exposes it. Of several nodes it
 * shows the one that the health indicator and the meters show: the primary bean, or the one named
 * {@code seawall}.
 */
@AutoConfiguration(after = SeawallAutoConfiguration.class)
@ConditionalOnClass(
    name = "org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure")
@ConditionalOnBean(Seawall.class)
public final class DashboardAutoConfiguration {
  DashboardAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class Servlet {
    @Bean
    @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
    ServletDashboard seawallEndpoint(Seawall seawall, ApplicationContext context) {
      return new ServletDashboard(seawall, context);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static class Reactive {
    @Bean
    @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
    ReactiveDashboard seawallEndpoint(Seawall seawall, ApplicationContext context) {
      return new ReactiveDashboard(seawall, context);
    }

    /** Actuator gives an operation no other way to its response's headers and its CSRF token. */
    @Bean
    @ConditionalOnAvailableEndpoint(
        endpoint = ReactiveDashboard.class,
        exposure = EndpointExposure.WEB)
    ServerWebExchangeContextFilter seawallExchangeFilter() {
      return new ServerWebExchangeContextFilter();
    }
  }
}
