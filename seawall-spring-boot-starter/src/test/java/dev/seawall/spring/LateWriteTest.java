package dev.seawall.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.spring.transaction.SeawallTransactionAutoConfiguration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

class LateWriteTest {
  public static class Service {
    @Cacheable(cacheNames = "rows", key = "#id")
    public String get(long id, String result) {
      return result;
    }

    @CachePut(cacheNames = "rows", key = "#id")
    public CompletableFuture<String> save(long id, CompletableFuture<String> write) {
      return write;
    }
  }

  @Test
  void writeThatOutlivesItsCallersTransactionInvalidatesWhenItEnds() {
    Applications.singleNode()
        .withConfiguration(AutoConfigurations.of(SeawallTransactionAutoConfiguration.class))
        .withBean(
            DataSourceTransactionManager.class,
            () -> new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")))
        .withBean(Service.class)
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              CompletableFuture<String> write = new CompletableFuture<>();
              CompletableFuture<String> saved =
                  new TransactionTemplate(context.getBean(DataSourceTransactionManager.class))
                      .execute(status -> service.save(1, write));
              assertThat(List.of(service.get(1, "old"), service.get(1, "again")))
                  .containsOnly("old");
              write.complete("written");
              assertThat(saved.get()).isEqualTo("written");
              assertThat(service.get(1, "new")).isEqualTo("new");
            });
  }
}
