package dev.seawall.demo.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.demo.aside.MapStore;
import dev.seawall.demo.stage.Database;
import dev.seawall.demo.stage.Redis;
import dev.seawall.demo.stage.Stage;
import dev.seawall.demo.stage.Stop;
import dev.seawall.testkit.Workload;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private final Workload workload = Workload.zipf(5_000, 20_000);

  @Test
  void seawallHitsInBothTiersAndIsNeverStale() throws SQLException {
    try (Database database = Database.embedded();
        Redis redis = Redis.start()) {
      Comparison comparison = Comparison.run(new Stage(database, redis, new Stop()), workload);

      assertThat(comparison.fault()).isEmpty();
      assertThat(comparison.seawall().localHits()).isPositive();
      assertThat(comparison.seawall().redisHits()).isPositive();
      assertThat(comparison.cacheAside().redisHits()).isPositive();
    }
  }

  @Test
  void nodesThatHearNothingOfEachOtherAreCaughtStale() throws SQLException {
    try (Database database = Database.embedded()) {
      Stage stage = new Stage(database, Redis.none(), new Stop());
      Outcome deaf =
          Replay.run(stage, workload, 4, products -> new CacheAsideNode(products, new MapStore()));

      assertThat(new Comparison(deaf, deaf).fault().orElseThrow()).endsWith("stale reads");
    }
  }

  @Test
  void oneNodeRunsWithoutRedis() throws SQLException {
    try (Database database = Database.embedded()) {
      Comparison comparison =
          Comparison.run(new Stage(database, Redis.none(), new Stop()), workload);

      assertThat(comparison.fault()).isEmpty();
      assertThat(comparison.seawall().localHits()).isPositive();
    }
  }

  @Test
  void aCacheThatHardlyHitsFails() {
    Outcome rarely = new Outcome(100, 1, 61, 20, 19, 0);
    Outcome usually = new Outcome(100, 1, 20, 0, 80, 0);

    assertThat(new Comparison(rarely, usually).fault().orElseThrow()).contains("hit ratio");
  }
}
