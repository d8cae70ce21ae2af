package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.MutableProduct;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.contender.Setup.Feature;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** Reads keys that are all in the local tier. Only Seawall copies the mutable value. */
final class LocalHit implements Trial {
  /** A contender's own upkeep looks up a few keys; reads that went to Redis would be many. */
  private static final int READS_PER_REDIS_LOOKUP = 1_000;

  private record Case(String name, MemoryDatabase database, ReadBenchmark.Target target) {}

  private final Stage stage;
  private final List<Case> cases;

  LocalHit(Stage stage, int keys) {
    this.stage = stage;
    cases =
        List.of(
            fill(stage, "immutable value", Product.class, keys),
            fill(stage, "mutable value", MutableProduct.class, keys));
  }

  private static Case fill(Stage stage, String name, Class<? extends Item> type, int keys) {
    MemoryDatabase database = new MemoryDatabase(keys, type);
    Contender node =
        stage.node(stage.setup(database).withLocalSize(2 * keys).withFeatures(Feature.BULK_LOADER));
    Keys.fill(node, 0, keys);
    Crowd.forEach(16, keys, key -> requireNonNull(node.get(key)));
    return new Case(name, database, new ReadBenchmark.Target(node, 0, keys));
  }

  @Override
  public List<Figure> round() throws RunnerException {
    List<Figure> figures = new ArrayList<>();
    for (Case each : cases) {
      long loads = each.database().loads();
      long lookups = stage.redisInfo("keyspace_hits");
      ReadBenchmark.Cost cost = each.target().measure(stage.effort().slice());
      lookups = stage.redisInfo("keyspace_hits") - lookups;
      check(each.database().loads() == loads, "local hits caused loads");
      check(
          lookups < 200 + cost.reads() / READS_PER_REDIS_LOOKUP,
          "%d reads caused %d lookups in Redis",
          cost.reads(),
          lookups);
      figures.add(Figure.lower(each.name() + ", ns", cost.nanos()));
      figures.add(Figure.context(each.name() + ", bytes allocated", cost.bytes()));
    }
    return figures;
  }
}
