package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.Cache;
import dev.seawall.CacheStats;
import dev.seawall.Seawall;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.Patience;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import dev.seawall.testkit.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Three nodes stay, and a fourth is replaced at every step, under every kind of call. The keys
 * drift, so whatever is kept for a key, a write or a node for ever shows as growth.
 */
final class Soak implements Trial {
  private static final Duration STEP = Duration.ofSeconds(20);
  private static final int MIN_STEPS = 3;
  private static final int CALLS_A_SECOND = 500;
  private static final int LOCAL_SIZE = 500;
  private static final int HOT_KEYS = 300;
  private static final int CALLS_A_HOT_KEY = 50;
  private static final long COLD_KEYS = 1L << 40;

  /** As many as the log holds. */
  private static final int FIRST_WRITES = 10_000;

  private final Stage stage;
  private final List<Cache<Long, Product>> residents;
  private final AtomicLong calls = new AtomicLong();

  Soak(Stage stage) {
    this.stage = stage;
    residents = Stream.generate(this::resident).limit(3).toList();
    for (long key = 0; key < stage.effort().scaled(FIRST_WRITES); key++) {
      residents.get(0).invalidate(key);
    }
  }

  @Override
  public List<Figure> round() {
    int steps = (int) Math.max(MIN_STEPS, stage.soakTime().dividedBy(STEP));
    Duration step = stage.soakTime().dividedBy(steps);
    SoakSamples samples = new SoakSamples(stage.redis());
    for (int i = 0; i < steps; i++) {
      visit(step, i % 3 == 1, samples);
    }
    CacheStats stats = residents.get(1).stats();
    check(
        stats.localHits() > 0 && stats.redisHits() > 0 && stats.writes().confirmed() > 0,
        "the calls did not reach both tiers");
    check(stats.directLoads() < stats.loads() / 2, "the nodes were degraded for most of the time");
    List<Figure> figures = new ArrayList<>(samples.figures());
    figures.add(Figure.context("seconds", (double) stage.soakTime().toSeconds()));
    figures.add(Figure.context("calls", (double) calls.get()));
    figures.add(Figure.context("nodes that came and went", steps));
    return figures;
  }

  /** A visitor that vanishes cannot leave the roster, so the others have to drop it. */
  private void visit(Duration time, boolean vanishes, SoakSamples samples) {
    try (FaultProxy link = FaultProxy.to(stage.redis());
        Seawall visitor = Seawall.builder().redis(link.uri()).build()) {
      List<Cache<Long, Product>> nodes = new ArrayList<>(residents);
      nodes.add(cache(visitor));
      Crowd.paced(4, time, CALLS_A_SECOND, i -> call(nodes.get((int) (i % nodes.size()))));
      samples.take();
      if (vanishes) {
        link.refuse();
        link.cut();
      }
    }
  }

  private void call(Cache<Long, Product> cache) {
    long call = calls.getAndIncrement();
    long hot = call / CALLS_A_HOT_KEY + Keys.scattered(~call, HOT_KEYS);
    long cold = COLD_KEYS + 4 * call;
    switch ((int) Keys.scattered(call, 20)) {
      case 0 -> cache.update(hot, () -> {});
      case 1 -> cache.invalidate(hot);
      case 2 -> cache.update(cold, () -> {});
      case 3 -> cache.getAll(LongStream.range(cold, cold + 4).boxed().toList());
      case 4 -> cache.getAsync(cold).join();
      case 5, 6 -> cache.get(cold);
      case 7, 8, 9 -> check(cache.get(-cold) == null, "an absent key had a value");
      default -> check(cache.get(hot) != null, "a key had no value");
    }
  }

  private Cache<Long, Product> resident() {
    Seawall node = Seawall.builder().redis(stage.redis().uri()).build();
    stage.onClose(node::close);
    return cache(node);
  }

  /** Small and short-lived, so that both tiers are as full as they get within one step. */
  private static Cache<Long, Product> cache(Seawall node) {
    Cache<Long, Product> cache =
        node.cache("items", Long.class, Product.class)
            .localSize(LOCAL_SIZE)
            .ttl(STEP)
            .absentTtl(STEP)
            .build(id -> id < 0 ? null : Product.of(id, 1));
    check(node.awaitReady(Patience.LIMIT), "a node did not get ready");
    return cache;
  }
}
