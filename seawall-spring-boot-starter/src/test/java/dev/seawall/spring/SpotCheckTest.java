package dev.seawall.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.spring.CacheRulesTest.Service;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SpotCheckTest {
  @Test
  void cacheWithNoBulkLoaderCountsNoLoadForARejectedKey() {
    Applications.singleNode()
        .withPropertyValues("seawall.startup-wait=1m")
        .withBean(Service.class)
        .withBean(
            CacheRules.class,
            () -> CacheRules.of("rows", Long.class, String.class).knownKeys(sink -> {}))
        .run(
            context -> {
              var rows = context.getBean(SeawallCacheManager.class).seawallCache("rows");
              assertThat(context.getBean(Service.class).get(1, () -> "unannounced")).isEmpty();
              // A check is due after a second.
              await().during(Duration.ofMillis(1500)).until(() -> rows.stats().loads() == 0);
            });
  }
}
