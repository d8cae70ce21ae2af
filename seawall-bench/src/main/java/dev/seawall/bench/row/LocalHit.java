package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Stock;
import dev.seawall.bench.trial.Trial;
import java.util.List;

/** Reads keys that are all in the local tier. Only Seawall copies a mutable value. */
final class LocalHit implements Trial {
  static final String TIME = "ns a hit";
  static final String ALLOCATION = "bytes allocated";

  /** A contender's own upkeep looks up a few keys; reads that went to Redis would be many. */
  private static final int READS_PER_REDIS_LOOKUP = 10_000;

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
    target.measure(stage.slice());
  }

  @Override
  public List<Figure> round() {
    long lookups = stage.redisInfo("keyspace_hits");
    ReadBenchmark.Cost cost = stock.withoutLoads(() -> target.measure(stage.slice()));
    lookups = stage.redisInfo("keyspace_hits") - lookups;
    check(
        lookups < 50 + cost.reads() / READS_PER_REDIS_LOOKUP,
        "%d reads caused %d lookups in Redis",
        cost.reads(),
        lookups);
    return List.of(Figure.lower(TIME, cost.nanos()), Figure.context(ALLOCATION, cost.bytes()));
  }
}
