package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Setup.Feature;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.List;

/** Reads as many distinct absent keys as there are real ones, each once. */
final class AbsentKeys implements Trial {
  private final int keys;
  private final MemoryDatabase database;
  private final Contender node;
  private long nextKey;

  AbsentKeys(Stage stage, int fullCount) {
    keys = stage.effort().scaled(fullCount);
    database = new MemoryDatabase(keys);
    node = stage.node(stage.setup(database).withFeatures(Feature.KNOWN_KEYS));
    nextKey = keys;
  }

  Contender node() {
    return node;
  }

  @Override
  public List<Figure> round() {
    long first = nextKey;
    nextKey += keys;
    long before = database.loads();
    Crowd.forEach(64, keys, i -> check(node.get(first + i) == null, "an absent key had a value"));
    long loads = database.loads() - before;
    check(node.get(keys - 1L) != null, "a real key was reported absent");
    return List.of(Figure.lower("loads", (double) loads));
  }
}
