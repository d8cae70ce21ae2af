package dev.seawall.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Figure;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableTest {
  private final Table table = new Table(Row.GET_ALL);

  @BeforeEach
  void fill() {
    add(Entrant.SEAWALL, 900, 600, 500);
    add(Entrant.JETCACHE, 200);
    add(Entrant.REDISSON, 300);
    add(Entrant.CACHE_ASIDE, 600);
    add(Entrant.RAW_MGET, 1_200);
  }

  @Test
  void ratiosCompareMediansWithTheBestPeerInSeawallsFavour() {
    assertThat(table.toMarkdown())
        .contains("| rate | 600 ± 200 | 200 | 300 | 600 | 1,200 | 2.00 | 1.00 | 0.50 |")
        .contains("| time | 600 ± 200 | 200 | 300 | 600 | 1,200 | 0.33 | 1.00 | 2.00 |");
  }

  @Test
  void aFailedPeerLeavesNoRatioToTheBestPeer() {
    table.fail(Entrant.REDISSON);

    assertThat(table.isComplete()).isFalse();
    assertThat(table.toMarkdown()).contains("| 200 | failed | 600 | 1,200 |  | 1.00 |");
  }

  private void add(Entrant entrant, double... rounds) {
    for (double value : rounds) {
      table.add(entrant, Figure.higher("rate", value));
      table.add(entrant, Figure.lower("time", value));
    }
  }
}
