package dev.seawall.bench;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Scene;
import java.util.List;

/** One row in one scene, and the contenders that take turns at it. */
record Job(Row row, Scene scene, List<Entrant> entrants) {
  @Override
  public String toString() {
    return row.id() + ", " + scene.label();
  }
}
