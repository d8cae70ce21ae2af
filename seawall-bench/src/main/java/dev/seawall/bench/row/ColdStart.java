package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Setup.Feature;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.MariaDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.sql.SQLException;
import java.util.List;

/** Many threads read single keys that are all missing, from a real database. */
final class ColdStart implements Trial {
  private static final int THREADS = 256;

  private final Stage stage;
  private final int keys;
  private final MariaDatabase database;

  ColdStart(Stage stage) throws SQLException {
    this.stage = stage;
    keys = stage.effort().scaled(20_000);
    database = new MariaDatabase(stage, keys);
  }

  @Override
  public List<Figure> round() {
    Contender node = stage.node(stage.setup(database).withFeatures(Feature.BULK_LOADER));
    long queries = database.queries();
    long loads = database.loads();
    Crowd.Work work = Crowd.forEach(THREADS, keys, key -> requireNonNull(node.get(key)));
    queries = database.queries() - queries;
    loads = database.loads() - loads;
    check(loads == keys, "%d cold keys were loaded %d times", keys, loads);
    return List.of(
        Figure.higher("keys loaded a query", (double) loads / queries),
        Figure.lower("queries", (double) queries),
        Figure.rate("reads", THREADS, work));
  }
}
