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
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * Keys that were cached together are read evenly until all have been loaded again. A local tier is
 * given room for every key, so that both sides fit on a small machine at the same time.
 */
final class MassExpiry implements Trial {
  private static final int THREADS = 64;
  private static final int BUCKETS_PER_SECOND = 10;

  /** By then each key has been read about four times since the last one expired. */
  private static final int SWEEPS_AFTER_EXPIRY = 4;

  private final int keys;
  private final int readsPerSecond;
  private final Duration ttl;
  private final MemoryDatabase database;
  private final Contender node;

  MassExpiry(Stage stage) {
    keys = stage.effort().scaled(100_000);
    readsPerSecond = stage.effort().scaled(25_000);
    ttl = stage.expiryTtl();
    database = new MemoryDatabase(keys);
    node = stage.node(stage.setup(database).withTtl(ttl).withLocalSize(2 * keys));
  }

  @Override
  public List<Figure> round() {
    long fillStart = System.nanoTime();
    Keys.fill(node, 0, keys);
    long start = System.nanoTime();
    Duration runTime = ttl.plusSeconds((long) SWEEPS_AFTER_EXPIRY * keys / readsPerSecond);
    var buckets = new AtomicIntegerArray((int) (runTime.toSeconds() + 60) * BUCKETS_PER_SECOND);
    database.afterRead(
        () -> {
          double seconds = (System.nanoTime() - start) / 1e9;
          buckets.incrementAndGet((int) (seconds * BUCKETS_PER_SECOND));
        });
    Crowd.Work work =
        Crowd.paced(
            THREADS,
            runTime,
            readsPerSecond,
            i -> requireNonNull(node.get(Keys.scattered(i, keys))));
    long queries = database.loads() - keys;
    check(queries > keys * 0.9, "only %d of %d keys were loaded again", queries, keys);
    check(work.perSecond() > readsPerSecond * 0.9, "only %.0f reads a second", work.perSecond());
    return List.of(
        Figure.lower("queries in the busiest second", busiestSecond(buckets)),
        Figure.context("queries after the fill", (double) queries),
        Figure.context("reads a second", work.perSecond()),
        Figure.context("the fill, s", (start - fillStart) / 1e9),
        Figure.context("TTL, s", (double) ttl.toSeconds()));
  }

  private static int busiestSecond(AtomicIntegerArray buckets) {
    return IntStream.rangeClosed(0, buckets.length() - BUCKETS_PER_SECOND)
        .map(first -> IntStream.range(first, first + BUCKETS_PER_SECOND).map(buckets::get).sum())
        .max()
        .orElseThrow();
  }
}
