package dev.seawall.spring.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.Seawall;
import dev.seawall.spring.SeawallAutoConfiguration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.AbstractApplicationContextRunner;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

class ExposureTest {
  private static final String EXPOSED = "management.endpoints.web.exposure.include=seawall";

  private static final List<AbstractApplicationContextRunner<?, ?, ?>> STACKS =
      List.of(new WebApplicationContextRunner(), new ReactiveWebApplicationContextRunner());

  private static AbstractApplicationContextRunner<?, ?, ?> configured(
      AbstractApplicationContextRunner<?, ?, ?> runner) {
    return runner
        .withPropertyValues(Site.ALONE)
        .withConfiguration(
            AutoConfigurations.of(
                EndpointAutoConfiguration.class,
                SeawallAutoConfiguration.class,
                DashboardAutoConfiguration.class));
  }

  private static void assertEndpoints(int count, AbstractApplicationContextRunner<?, ?, ?> runner) {
    configured(runner)
        .run(
            context -> {
              assertThat(context.getBeansOfType(Dashboard.class)).hasSize(count);
              assertThat(count > 0 || !context.containsBean("seawallExchangeFilter")).isTrue();
            });
  }

  @Test
  void isOffUntilExposed() {
    for (var stack : STACKS) {
      assertEndpoints(0, stack);
      assertEndpoints(1, stack.withPropertyValues(EXPOSED));
    }
  }

  @Test
  void isOffWhereActuatorPermitsNoAccess() {
    for (var stack : STACKS) {
      assertEndpoints(
          0, stack.withPropertyValues(EXPOSED, "management.endpoints.access.default=NONE"));
    }
  }

  @Test
  void ofSeveralNodesItShowsTheOneNamedSeawallOrSaysThatItCannotChoose() {
    var runner =
        new WebApplicationContextRunner()
            .withPropertyValues(EXPOSED, "spring.cache.type=none")
            .withBean("orders", Seawall.class, () -> Seawall.builder().build());

    assertEndpoints(1, runner.withBean("seawall", Seawall.class, () -> Seawall.builder().build()));
    configured(runner.withBean("users", Seawall.class, () -> Seawall.builder().build()))
        .run(
            context ->
                assertThat(context.getStartupFailure())
                    .hasMessageContainingAll("seawallEndpoint", "orders", "users"));
  }

  @Test
  void needsNeitherAWebStackNorActuator() {
    assertEndpoints(0, new ApplicationContextRunner().withPropertyValues(EXPOSED));
    var withoutActuator =
        new FilteredClassLoader("org.springframework.boot.actuate.autoconfigure.endpoint.expose");
    assertEndpoints(0, STACKS.get(0).withPropertyValues(EXPOSED).withClassLoader(withoutActuator));
  }
}
