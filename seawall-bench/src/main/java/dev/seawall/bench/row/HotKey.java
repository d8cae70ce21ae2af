package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.Setup.Feature;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Effort;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** One key is read all the time while it expires again and again. */
final class HotKey implements Trial {
  private static final Duration TTL = Duration.ofSeconds(2);
  private static final Duration LOAD_TIME = Duration.ofMillis(100);
  private static final int THREADS = 16;
  private static final int READS_PER_SECOND = 1_000;
  private static final Long KEY = 0L;

  private final Duration runTime;
  private final MemoryDatabase database = new MemoryDatabase(1);
  private final List<Contender> nodes;
  private final AtomicInteger running = new AtomicInteger();
  private final LongAdder overlapping = new LongAdder();
  private final LongAdder waited = new LongAdder();
  private final AtomicLong longestNanos = new AtomicLong();

  /** Each load leaves a new version for the next, so a value tells which load it came from. */
  private final AtomicLong lastVersionLoaded = new AtomicLong();

  HotKey(Stage stage) {
    runTime = Duration.ofSeconds(stage.effort() == Effort.QUICK ? 5 : 60);
    nodes = stage.fleet(stage.setup(database).withTtl(TTL).withFeatures(Feature.REFRESH));
  }

  @Override
  public List<Figure> round() {
    database.afterRead(this::slowLoad);
    nodes.forEach(node -> node.get(KEY));
    long before = database.loads();
    Crowd.Work work = Crowd.paced(THREADS, runTime, READS_PER_SECOND, this::read);
    long loads = database.loads() - before;
    check(loads >= runTime.dividedBy(TTL) * 2 / 3, "the key outlived its TTL: %d loads", loads);
    return List.of(
        Figure.lower("reads that waited for a load", waited.doubleValue()),
        Figure.lower("loads that began during another", overlapping.doubleValue()),
        Figure.lower("longest read, ms", longestNanos.get() / 1e6),
        Figure.context("loads", (double) loads),
        Figure.context("reads", (double) work.operations()));
  }

  private void slowLoad() {
    long versionRead = database.write(KEY) - 1;
    if (running.getAndIncrement() > 0) {
      overlapping.increment();
    }
    Crowd.pause(LOAD_TIME);
    running.decrementAndGet();
    lastVersionLoaded.accumulateAndGet(versionRead, Math::max);
  }

  /** A read waited if its value comes from a load that had not ended when the read began. */
  private void read(long i) {
    long available = lastVersionLoaded.get();
    long start = System.nanoTime();
    Item item = requireNonNull(nodes.get((int) (i % nodes.size())).get(KEY));
    longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
    if (item.version() > available) {
      waited.increment();
    }
  }
}
