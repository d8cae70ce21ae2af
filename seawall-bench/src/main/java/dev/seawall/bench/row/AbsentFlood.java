package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.Cache;
import dev.seawall.CacheStats;
import dev.seawall.Seawall;
import dev.seawall.bench.contender.KeyShape;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.contender.SeawallContender;
import dev.seawall.bench.contender.Setup;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.KeyRing;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A flood of absent keys against the filter, then what a rejection and a build cost. */
final class AbsentFlood implements Trial {
  private static final int REAL_KEYS = 1_000_000;
  private static final int TIMED_KEYS = 1_000;
  private static final Duration READY_WITHIN = Duration.ofMinutes(2);

  private final Stage stage;
  private final AbsentKeys flood;
  private final SeawallContender node;
  private final ReadBenchmark.Target hits;
  private final ReadBenchmark.Target rejections;

  AbsentFlood(Stage stage) {
    this.stage = stage;
    flood = new AbsentKeys(stage, REAL_KEYS);
    node = (SeawallContender) flood.node();
    Keys.fill(node, 0, TIMED_KEYS);
    hits = new ReadBenchmark.Target(node, new KeyRing(KeyShape.LONG, 0, TIMED_KEYS), true);
    rejections =
        new ReadBenchmark.Target(node, new KeyRing(KeyShape.LONG, REAL_KEYS, TIMED_KEYS), false);
  }

  @Override
  public List<Figure> round() {
    List<Figure> figures = new ArrayList<>(flood.round());
    Keys.fill(node, 0, TIMED_KEYS);
    CacheStats before = node.stats();
    ReadBenchmark.Cost hit = hits.measure(stage.effort().slice());
    ReadBenchmark.Cost rejection = rejections.measure(stage.effort().slice());
    CacheStats after = node.stats();
    check(after.localHits() - before.localHits() > hit.reads() * 0.9, "hits were not local");
    check(
        after.filterRejections() - before.filterRejections() > rejection.reads() * 0.9,
        "the filter did not reject the absent keys");
    figures.add(Figure.lower("a local hit, ns", hit.nanos()));
    figures.add(Figure.lower("a rejection, ns", rejection.nanos()));
    figures.add(Figure.lower("a rejection, in local hits", rejection.nanos() / hit.nanos()));
    figures.add(Figure.context("a rejection, bytes allocated", rejection.bytes()));
    for (int millions : List.of(1, 3, 10)) {
      figures.addAll(build(millions));
    }
    return figures;
  }

  /** On a node that is already serving, so that the time is the filter's alone. */
  private List<Figure> build(int millions) {
    int keys = stage.effort().scaled(millions * 1_000_000);
    Setup setup = stage.setup(new MemoryDatabase(keys));
    try (Seawall seawall =
        Seawall.builder().namespace(setup.name()).redis(setup.redisUri()).build()) {
      check(seawall.awaitReady(READY_WITHIN), "the node did not get ready");
      long start = System.nanoTime();
      Cache<Long, Product> cache =
          seawall
              .cache("items", Long.class, Product.class)
              .knownKeys(setup.database()::forEachKey)
              .build(key -> (Product) setup.database().find(key));
      boolean ready = seawall.awaitReady(READY_WITHIN);
      double millis = (System.nanoTime() - start) / 1e6;
      CacheStats.Filter filter = cache.stats().filter();
      check(ready && filter.ready(), "the filter was not built");
      String prefix = "filter of %,d keys, ".formatted(keys);
      return List.of(
          Figure.lower(prefix + "bytes a key", (double) filter.bytes() / keys),
          Figure.lower(prefix + "ms to build", millis));
    }
  }
}
