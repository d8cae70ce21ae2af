package dev.seawall.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.OverridingClassLoader;

class RestartTest {
  public record Row(String name) {}

  public static class Service {
    @Cacheable(cacheNames = "restarted", key = "'rows'")
    public List<Row> rows(String name) {
      return List.of(new Row(name));
    }
  }

  /** As devtools has it: the application's classes anew, and the libraries' as they were. */
  private static ClassLoader restartLoader() {
    return new OverridingClassLoader(RestartTest.class.getClassLoader()) {
      @Override
      protected boolean isEligibleForOverriding(String name) {
        return name.startsWith(RestartTest.class.getName());
      }
    };
  }

  private static Object firstRow(ClassLoader loader, String name) throws Exception {
    Class<?> service = loader.loadClass(Service.class.getName());
    try (ConfigurableApplicationContext context =
        Applications.node(
            setUp -> {
              setUp.setClassLoader(loader);
              setUp.register(service);
            })) {
      return ((List<?>)
              service.getMethod("rows", String.class).invoke(context.getBean(service), name))
          .get(0);
    }
  }

  @Test
  void valuesFromBeforeARestartBelongToTheNewLoader() throws Exception {
    ClassLoader before = restartLoader();
    ClassLoader after = restartLoader();
    // A node that stays keeps the namespace open, whatever the other one's leaving does.
    try (ConfigurableApplicationContext other = Applications.node(context -> {})) {
      assertThat(firstRow(before, "cached").getClass().getClassLoader()).isSameAs(before);
      Object row = firstRow(after, "loaded again");
      assertThat(row).hasToString("Row[name=cached]");
      assertThat(row.getClass().getClassLoader()).isSameAs(after);
    }
  }
}
