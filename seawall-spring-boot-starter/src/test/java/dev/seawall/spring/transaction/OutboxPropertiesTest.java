package dev.seawall.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.Seawall;
import dev.seawall.jdbc.Outbox;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class OutboxPropertiesTest {
  private final ApplicationContextRunner runner =
      new ApplicationContextRunner()
          .withConfiguration(
              AutoConfigurations.of(
                  SeawallTransactionAutoConfiguration.class, SeawallOutboxAutoConfiguration.class))
          .withBean(Seawall.class, () -> Seawall.builder().build());

  private final ApplicationContextRunner withDatabase =
      runner.withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:"));

  @Test
  void outboxIsOffByDefault() {
    withDatabase.run(context -> assertThat(context).doesNotHaveBean(Outbox.class));
  }

  @Test
  void anySpellingOfTrueTurnsItOn() {
    withDatabase
        .withPropertyValues("seawall.outbox.enabled=on")
        .run(context -> assertThat(context).hasSingleBean(Outbox.class));
  }

  @Test
  void misspeltPropertyIsNamedAtStartUp() {
    withDatabase
        .withPropertyValues("seawall.outbox.enable=true")
        .run(
            context ->
                assertThat(context).getFailure().hasStackTraceContaining("seawall.outbox.enable]"));
  }

  @Test
  void outboxWithoutADataSourceFailsAtStartUp() {
    runner
        .withPropertyValues("seawall.outbox.enabled=true")
        .run(context -> assertThat(context).getFailure().hasMessageContaining("one DataSource"));
  }

  @Test
  void applicationWithoutSpringsTransactionsStarts() {
    runner
        .withClassLoader(new FilteredClassLoader("org.springframework.transaction"))
        .run(context -> assertThat(context).doesNotHaveBean("seawallTransactionWiring"));
  }
}
