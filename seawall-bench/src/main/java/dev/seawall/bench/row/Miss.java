package dev.seawall.bench.row;

import static dev.seawall.bench.trial.KeyRing.verified;
import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Setup.Feature;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Throughput;
import dev.seawall.bench.trial.Trial;
import java.util.List;

/** Reads keys that nobody has read before, so that each is looked up, loaded and stored. */
final class Miss implements Trial {
  /** So many keys of each round are read again, to see that they were stored. */
  private static final int SPOT_CHECKS = 4;

  private final MemoryDatabase database;
  private final Contender node;
  private final Throughput throughput;

  Miss(Stage stage) {
    database = stage.database(Long.MAX_VALUE);
    node = stage.node(stage.setup(database).withLocalSize(0).withFeatures(Feature.PATIENCE));
    throughput = new Throughput(stage);
  }

  @Override
  public List<Figure> round() {
    return throughput.threads(1, 64).stream().map(this::measure).toList();
  }

  private Figure measure(int threads) {
    long first = throughput.next();
    Crowd.Work work = throughput.measure(threads, this::read);
    for (int i = 0; i < SPOT_CHECKS; i++) {
      read(first + i * work.operations() / SPOT_CHECKS);
    }
    long keys = throughput.next();
    check(database.loads() == keys, "%d keys were loaded %d times", keys, database.loads());
    return Figure.rate("misses", threads, work);
  }

  private void read(long id) {
    verified(node.get(database.keys().key(id)), id);
  }
}
