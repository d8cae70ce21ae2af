package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.KeyRing;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Stock;
import dev.seawall.bench.trial.Trial;
import java.util.List;

/** Reads keys that are all in the local tier. Only Seawall copies a mutable value. */
final class LocalHit implements Trial {
  static final String TIME = "ns a hit";
  static final String ALLOCATION = "bytes allocated";

  /** A contender's own upkeep looks up a few keys; reads that went to Redis would be many. */
  private static final int UPKEEP_LOOKUPS = 50;

  private static final int READS_PER_REDIS_LOOKUP = 10_000;

  private static final int KEYS_PER_REFILLING_THREAD = 20_000;

  private final Stage stage;
  private final Stock stock;
  private final ReadBenchmark.Target target;

  LocalHit(Stage stage) {
    this.stage = stage;
    stock = stage.stock();
    target = new ReadBenchmark.Target(stock.localNode(stage), stock.keys(), true);
  }

  @Override
  public void warmUp() {
    // A node that was starved while all contenders were filled may have dropped local entries.
    KeyRing keys = target.keys();
    Crowd.forEach(
        1 + keys.size() / KEYS_PER_REFILLING_THREAD,
        keys.size(),
        place -> target.node().get(keys.key((int) place)));
    target.measure(stage.slice());
  }

  @Override
  public List<Figure> round() {
    long lookups = stage.redisInfo("keyspace_hits");
    ReadBenchmark.Cost cost = stock.withoutLoads(() -> target.measure(stage.slice()));
    lookups = stage.redisInfo("keyspace_hits") - lookups;
    check(
        lookups
            < Math.min(UPKEEP_LOOKUPS, cost.reads() / 2) + cost.reads() / READS_PER_REDIS_LOOKUP,
        "%d reads caused %d lookups in Redis",
        cost.reads(),
        lookups);
    return List.of(Figure.lower(TIME, cost.nanos()), Figure.context(ALLOCATION, cost.bytes()));
  }
}
