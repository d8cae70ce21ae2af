package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/**
 * Real keys, of which the local tier holds a tenth, are read alone and then in turn with distinct
 * absent keys. No absent key comes twice, so every local hit is a real key's.
 */
final class UnfilteredFlood implements Trial {
  private static final int THREADS = 64;

  private final Stage stage;
  private final int realKeys;
  private final int floodKeys;
  private final int[] reads;
  private final MemoryDatabase database;
  private final Contender node;
  private final LongSupplier localHits;
  private final AtomicInteger nextRead = new AtomicInteger();

  UnfilteredFlood(Stage stage) {
    this.stage = stage;
    realKeys = stage.effort().scaled(100_000);
    floodKeys = stage.effort().scaled(1_000_000);
    reads = new ZipfDistribution(new Well19937c(1), realKeys, 1.0).sample(floodKeys * 3 / 2);
    database = new MemoryDatabase(realKeys);
    node = stage.node(stage.setup(database).withLocalSize(realKeys / 10));
    localHits = node.countLocalHits();
    Keys.fill(node, 0, realKeys);
    Crowd.forEach(THREADS, floodKeys / 4, i -> readRealKey());
  }

  @Override
  public List<Figure> round() {
    List<Figure> figures = new ArrayList<>(phase("no flood", floodKeys / 4, i -> {}));
    figures.addAll(
        phase(
            "flood",
            floodKeys,
            i -> check(node.get(realKeys + i) == null, "an absent key had a value")));
    check(database.loads() - database.foundLoads() == floodKeys, "the flood was not all loaded");
    return figures;
  }

  private List<Figure> phase(String name, int count, LongConsumer between) {
    long local = localHits.getAsLong();
    long loads = database.foundLoads();
    Crowd.forEach(THREADS, count, between.andThen(i -> readRealKey()));
    local = localHits.getAsLong() - local;
    loads = database.foundLoads() - loads;
    return List.of(
        Figure.higher(name + ": real keys hit locally, %", 100.0 * local / count),
        Figure.higher(name + ": real keys hit in either tier, %", 100 - 100.0 * loads / count),
        Figure.lower(name + ": keys in Redis at the end", (double) stage.redisKeys()),
        Figure.lower(name + ": Redis's peak, MB", stage.redisInfo("used_memory_peak") / 1e6));
  }

  private void readRealKey() {
    requireNonNull(node.get(reads[nextRead.getAndIncrement()] - 1L));
  }
}
