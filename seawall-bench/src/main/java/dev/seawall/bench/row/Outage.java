package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Patience;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** Paced reads, most of which need Redis, while it is out for 10 s and then comes back. */
final class Outage implements Trial {
  private static final int THREADS = 128;
  private static final int READS_A_SECOND = 500;
  private static final Duration LOAD_TIME = Duration.ofMillis(10);

  private final MemoryDatabase database = new MemoryDatabase(Long.MAX_VALUE);
  private final RedisServer redis;
  private final Consumer<RedisServer> fault;
  private final Consumer<RedisServer> repair;
  private final List<Contender> nodes;
  private final int keys;
  private final Duration calm;
  private final Duration outage;

  private final AtomicInteger loading = new AtomicInteger();
  private final LongAccumulator peakLoads = new LongAccumulator(Math::max, 0);
  private final LongAccumulator worstNanos = new LongAccumulator(Math::max, 0);
  private final LongAdder answered = new LongAdder();
  private final LongAdder failed = new LongAdder();

  static Outage killed(Stage stage) {
    return new Outage(stage, RedisServer::kill, RedisServer::restart);
  }

  static Outage frozen(Stage stage) {
    return new Outage(stage, RedisServer::freeze, RedisServer::thaw);
  }

  private Outage(Stage stage, Consumer<RedisServer> fault, Consumer<RedisServer> repair) {
    this.fault = fault;
    this.repair = repair;
    redis = stage.redis();
    keys = stage.effort().scaled(10_000);
    calm = stage.effort().slice().multipliedBy(2);
    outage = stage.effort().slice().multipliedBy(20);
    nodes = stage.fleet(stage.setup(database).withLocalSize(keys / 10));
    // Loads on every node, so that the first ones of the outage do not wait for classes to load.
    Crowd.forEach(nodes.size(), keys / 5, i -> node(i).get(keys + i));
    Keys.fill(nodes.get(0), 0, keys);
    database.afterRead(
        () -> {
          peakLoads.accumulate(loading.incrementAndGet());
          Crowd.pause(LOAD_TIME);
          loading.decrementAndGet();
        });
  }

  @Override
  public List<Figure> round() {
    Patience.until("the reads are served from the cache", this::isCalm);
    worstNanos.reset();
    peakLoads.reset();

    CompletableFuture<Void> readers =
        Crowd.spawn(
            () ->
                Crowd.paced(
                    THREADS, outage.plus(calm.multipliedBy(3)), READS_A_SECOND, this::read));
    LongAccumulator stall = new LongAccumulator(Math::max, 0);
    CompletableFuture<Void> watch = Crowd.spawn(() -> watchForStalls(readers, stall));
    Crowd.pause(calm);
    fault.accept(redis);
    long answeredBefore = answered.sum();
    long start = System.nanoTime();
    Crowd.pause(outage);
    double due = (System.nanoTime() - start) / 1e9 * READS_A_SECOND;
    double share = (answered.sum() - answeredBefore) / due;
    check(!redis.isRunning(), "Redis was not out");
    repair.accept(redis);
    readers.join();
    watch.join();
    return List.of(
        Figure.lower("worst wait, with a load of 10 ms, ms", worstNanos.get() / 1e6),
        Figure.context("longest stall of an idle thread meanwhile, ms", stall.get() / 1e6),
        Figure.lower("reads that failed", (double) failed.sum()),
        Figure.higher("reads answered during the outage, % of those due", 100 * share),
        Figure.context("most loads at once, on the 4 nodes together", (double) peakLoads.get()));
  }

  /** Tells a wait that the machine caused from one that the contender did. */
  private static void watchForStalls(CompletableFuture<?> readers, LongAccumulator stall) {
    while (!readers.isDone()) {
      long due = System.nanoTime() + LOAD_TIME.toNanos();
      Crowd.pause(LOAD_TIME);
      stall.accumulate(System.nanoTime() - due);
    }
  }

  private boolean isCalm() {
    failed.reset();
    long loads = database.loads();
    Crowd.Work work = Crowd.paced(nodes.size(), calm, READS_A_SECOND, this::read);
    return failed.sum() == 0 && database.loads() - loads < work.operations() / 10;
  }

  private void read(long i) {
    long start = System.nanoTime();
    try {
      (node(i).get(Keys.scattered(i, keys)) == null ? failed : answered).increment();
    } catch (RuntimeException failure) {
      failed.increment();
    }
    worstNanos.accumulate(System.nanoTime() - start);
  }

  private Contender node(long i) {
    return nodes.get((int) (i % nodes.size()));
  }
}
