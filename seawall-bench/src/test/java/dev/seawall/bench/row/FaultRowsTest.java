package dev.seawall.bench.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.trial.Effort;
import dev.seawall.bench.trial.Scene;
import dev.seawall.bench.trial.Settings;
import dev.seawall.bench.trial.Stage;
import org.junit.jupiter.api.Test;

/** Each detector is tripped by a contender that is known to have the fault. */
class FaultRowsTest {
  @Test
  void cacheAsideKeepsALateFillAndSeawallDoesNot() throws Exception {
    assertThat(firstFigure(Row.LATE_FILL, Entrant.CACHE_ASIDE)).isEqualTo(5);
    assertThat(firstFigure(Row.LATE_FILL, Entrant.SEAWALL)).isZero();
  }

  @Test
  void unconnectedLocalCachesEachLoadAColdKey() throws Exception {
    assertThat(firstFigure(Row.STAMPEDE, Entrant.CAFFEINE)).isEqualTo(4);
  }

  @Test
  void unconnectedLocalCachesServeWhatAnotherNodeEvicted() throws Exception {
    assertThat(firstFigure(Row.READ_AFTER_EVICT, Entrant.CAFFEINE)).isEqualTo(100);
  }

  @Test
  void cacheAsideLoadsEveryAbsentKey() throws Exception {
    assertThat(firstFigure(Row.ABSENT_KEYS, Entrant.CACHE_ASIDE)).isEqualTo(1_000);
  }

  @Test
  void readsThatNeverReachRedisAreNotReportedAsRedisHits() {
    assertThatIllegalStateException()
        .isThrownBy(() -> firstFigure(Row.GET_ALL, Entrant.CAFFEINE))
        .withMessageStartingWith("Not a valid measurement");
  }

  private static double firstFigure(Row row, Entrant entrant) throws Exception {
    try (Stage stage = new Stage(entrant::open, Settings.of(Effort.QUICK), Scene.BASE)) {
      return row.setUp(stage).round().get(0).value();
    }
  }
}
