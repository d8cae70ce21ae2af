package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.List;

/** Invalidates distinct keys, of which the first hundred are cached and must be gone afterwards. */
final class Invalidate implements Trial {
  private static final int THREADS = 64;
  private static final int CACHED = 100;

  private final Stage stage;
  private final MemoryDatabase database = new MemoryDatabase(CACHED);
  private final Contender node;

  Invalidate(Stage stage) {
    this.stage = stage;
    node = stage.node(stage.setup(database));
    Keys.fill(node, 0, CACHED);
  }

  @Override
  public List<Figure> round() {
    Crowd.Work work = Crowd.during(THREADS, stage.effort().slice(), node::invalidate);
    long loads = database.loads();
    Crowd.forEach(1, CACHED, node::get);
    check(
        database.loads() - loads == Math.min(CACHED, work.operations()),
        "invalidated keys stayed cached");
    Keys.settle();
    return List.of(Figure.rate("invalidations", THREADS, work));
  }
}
