package dev.seawall.bench.trial;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Setup;
import dev.seawall.bench.contender.Setup.Feature;
import java.time.Duration;
import java.util.function.Supplier;

/** A cache that holds every row of its database, for the rows that measure hits. */
public final class Stock {
  /** Longer than a run, so that nothing is refreshed. */
  private static final Duration TTL = Duration.ofHours(2);

  private final int count;
  private final MemoryDatabase database;
  private final Setup setup;

  Stock(Stage stage) {
    count = stage.variation().keyCount(stage.effort());
    database = stage.database(count);
    setup = stage.setup(database).withTtl(TTL).withFeatures(Feature.BULK_LOADER, Feature.PATIENCE);
  }

  /** Its keys in a scattered order, in which none comes twice. */
  public KeyRing keys() {
    return new KeyRing(database.keys(), 0, count);
  }

  public int valueBytes() {
    return database.values().bytes();
  }

  /** A node that has every key in its local tier. */
  public Contender localNode(Stage stage) {
    Contender node = stage.node(setup.withLocalSize(Math.max(2 * count, setup.localSize())));
    fill(node);
    return node;
  }

  /** A node with no local tier, that finds every key in Redis. */
  public Contender remoteNode(Stage stage) {
    Contender node = stage.node(setup.withLocalSize(0));
    if (database.loads() == 0) {
      fill(node);
    }
    return node;
  }

  private void fill(Contender node) {
    Keys.fill(node, database.keys(), 0, count);
    Keys.settle();
  }

  /** Fails the row if a key is loaded while {@code reads} runs. */
  public <T> T withoutLoads(Supplier<T> reads) {
    long before = database.loads();
    T result = reads.get();
    check(database.loads() == before, "hits caused %d loads", database.loads() - before);
    return result;
  }
}
