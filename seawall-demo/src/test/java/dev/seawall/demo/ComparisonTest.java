package dev.seawall.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.testkit.RedisServer;
import dev.seawall.testkit.Workload;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private final Workload workload = Workload.zipf(5_000, 20_000);

  @Test
  void seawallHitsInBothTiersAndIsNeverStale() throws SQLException {
    try (RedisServer redis = RedisServer.start()) {
      Comparison comparison = Comparison.run(workload, redis.uri());

      assertThat(comparison.fault()).isEmpty();
      assertThat(comparison.seawall().localHits()).isPositive();
      assertThat(comparison.seawall().redisHits()).isPositive();
    }
  }

  @Test
  void oneNodeRunsWithoutRedis() throws SQLException {
    Comparison comparison = Comparison.run(workload, null);

    assertThat(comparison.fault()).isEmpty();
    assertThat(comparison.seawall().localHits()).isPositive();
  }

  @Test
  void nodesThatHearNothingOfEachOtherAreCaughtStale() throws SQLException {
    Outcome deaf = Replay.run(workload, 4, MapCacheAside::new);

    assertThat(new Comparison(deaf, deaf).fault().orElseThrow()).endsWith("stale reads");
  }

  @Test
  void aCacheThatHardlyHitsFails() {
    Outcome rarely = new Outcome(100, 1, 61, 20, 19, 0);
    Outcome usually = new Outcome(100, 1, 20, 0, 80, 0);

    assertThat(new Comparison(rarely, usually).fault().orElseThrow()).contains("hit ratio");
  }
}
