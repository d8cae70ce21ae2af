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
  /**
   * So many keys of a measurement are read again, to see that they were stored. That waits until
   * after the next one, as a contender may return before Redis has the value.
   */
  private static final int SPOT_CHECKS = 4;

  private final MemoryDatabase database;
  private final Contender node;
  private final Throughput throughput;
  private long firstUnchecked;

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
    for (int i = 0; i < SPOT_CHECKS && first > 0; i++) {
      read(first - 1 - i * (first - firstUnchecked) / SPOT_CHECKS);
    }
    firstUnchecked = first;
    long keys = throughput.next();
    check(database.loads() == keys, "%d keys were loaded %d times", keys, database.loads());
    return Figure.rate("misses", threads, work);
  }

  private void read(long id) {
    verified(node.get(database.keys().key(id)), id);
  }
}
