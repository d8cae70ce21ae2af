package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.List;

/** Reads keys that nobody has read before, so that each is looked up, loaded and stored. */
final class Miss implements Trial {
  private final Stage stage;
  private final MemoryDatabase database = new MemoryDatabase(Long.MAX_VALUE);
  private final Contender node;
  private long nextKey;

  Miss(Stage stage) {
    this.stage = stage;
    node = stage.node(stage.setup(database).withLocalSize(0));
  }

  @Override
  public List<Figure> round() {
    return List.of(measure(1), measure(64));
  }

  private Figure measure(int threads) {
    long first = nextKey;
    Crowd.Work work =
        Crowd.during(threads, stage.effort().slice(), i -> requireNonNull(node.get(first + i)));
    nextKey += work.operations();
    node.get(first);
    check(database.loads() == nextKey, "%d keys were loaded %d times", nextKey, database.loads());
    return Figure.rate("misses", threads, work);
  }
}
