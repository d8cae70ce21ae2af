package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static dev.seawall.Traffic.eventually;
import static dev.seawall.Traffic.filled;
import static dev.seawall.Traffic.ids;
import static dev.seawall.Traffic.outcome;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Rows.Pause;
import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** A key whose insertion was confirmed is never reported absent, whatever the filter is doing. */
@Execution(CONCURRENT)
class KeyFilterRaceTest {
  private static final long SEED = 20_240_607;

  @AutoClose private final Fleet fleet = new Fleet();
  private final RedisServer redis = fleet.own(RedisServer.start());
  private final FaultProxy proxy = fleet.own(FaultProxy.to(redis));
  private final Seawall near = node(redis.uri());
  private final Seawall far = node(proxy.uri());
  private final Cache<Long, String> noise =
      near.cache("noise", Long.class, String.class).build(id -> null);
  private final Rows rows = filled(10);
  private final List<Cache<Long, String>> caches = new ArrayList<>();
  private final AtomicLong lastId = new AtomicLong(10);
  private final List<Long> confirmed = Collections.synchronizedList(new ArrayList<>(ids(1, 10)));
  private final Queue<Long> falselyAbsent = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean over = new AtomicBoolean();

  private Seawall node(String uri) {
    Guard patient = Guard.builder().maxWait(ofSeconds(20)).build();
    return fleet.node(uri, builder -> builder.redisDeadline(ofSeconds(1)).guard(patient));
  }

  private void buildCaches(Duration rebuildEvery) {
    // The pause stands for a scan whose snapshot ages while it runs.
    KeyScan<Long> scan =
        sink -> {
          rows.forEachId(sink);
          Thread.sleep(20);
        };
    for (Seawall node : List.of(near, far)) {
      caches.add(
          Fleet.rows(node).knownKeys(scan).rebuildFilterEvery(rebuildEvery).build(rows::find));
    }
    List.of(near, far).forEach(Fleet::ready);
  }

  /** Cuts the far node off until the log has been trimmed past its position. */
  private void logGap(Runnable meanwhile) {
    proxy.blackHole();
    meanwhile.run();
    noise.invalidateAll(ids(1, 11_000));
    proxy.heal();
    eventually(() -> !far.stats().degraded());
  }

  @Test
  void insertsReadsRebuildsClearsAndLogGapsRaceWithNoFalseAbsent() throws Exception {
    List<Future<?>> workers = startWorkers(true);
    List<Runnable> faults = new ArrayList<>();
    for (Cache<Long, String> cache : caches) {
      faults.addAll(List.of(cache::clear, cache::clear, () -> logGap(() -> {})));
    }
    Collections.shuffle(faults, new Random(SEED));
    for (Runnable fault : faults) {
      fault.run();
      awaitProgress();
    }
    stop(workers);

    assertThat(falselyAbsent).as("with seed %d", SEED).isEmpty();
    assertThat(caches)
        .allSatisfy(cache -> assertThat(cache.getAll(confirmed)).hasSameSizeAs(confirmed));
  }

  @Test
  void theSameRaceCatchesInsertsThatAreNotAnnounced() throws Exception {
    List<Future<?>> workers = startWorkers(false);
    eventually(() -> !falselyAbsent.isEmpty());
    stop(workers);
    assertThat(confirmed).containsAll(falselyAbsent);
  }

  @Test
  void insertThatIsLostInALogGapIsStillFound() {
    buildCaches(ofHours(1));
    logGap(() -> caches.get(0).update(11L, () -> rows.put(11, "unheard of")));

    assertThat(caches.get(1).get(11L)).isEqualTo("unheard of");
    assertThat(caches.get(1).stats().filter().ready()).isFalse();
  }

  @Test
  void insertWhoseMarkPredatesTheRebuildIsNotRejected() throws Exception {
    buildCaches(ofMillis(100));
    Cache<Long, String> reader = caches.get(1);
    Pause write = fleet.own(new Pause());
    Future<Confirmation> update = fleet.start(() -> caches.get(0).update(11L, write::stopHere));
    write.awaitReached();
    long builds = reader.stats().filter().builds();
    eventually(() -> reader.stats().filter().builds() >= builds + 2);

    // No scan has seen the row, and its release is not logged yet.
    eventually(
        () -> {
          long rejections = reader.stats().filterRejections();
          reader.get(11L);
          assertThat(reader.stats().filterRejections()).isEqualTo(rejections);
          reader.get(12L);
          return reader.stats().filterRejections() > rejections;
        });
    rows.put(11, "committed");
    assertThat(reader.get(11L)).isEqualTo("committed");
    write.resume();
    assertThat(outcome(update)).isInstanceOf(Confirmation.class);
  }

  /** Until each node has rebuilt its filter and rejected keys with it, amid new inserts. */
  private void awaitProgress() {
    int inserts = confirmed.size();
    for (Cache<Long, String> cache : caches) {
      long builds = cache.stats().filter().builds();
      eventually(() -> cache.stats().filter().builds() > builds);
      long rejections = cache.stats().filterRejections();
      eventually(() -> cache.stats().filterRejections() > rejections + 10);
    }
    eventually(() -> confirmed.size() > inserts + 20);
  }

  private List<Future<?>> startWorkers(boolean announce) {
    buildCaches(ofMillis(100));
    SplittableRandom seeds = new SplittableRandom(SEED);
    List<Future<?>> workers = new ArrayList<>();
    for (Cache<Long, String> cache : caches) {
      workers.add(repeat(seeds.split(), random -> insert(cache, announce ? random.nextInt(3) : 3)));
      workers.add(repeat(seeds.split(), random -> read(cache, random)));
    }
    return workers;
  }

  private Future<?> repeat(SplittableRandom random, Consumer<SplittableRandom> action) {
    return fleet.start(
        () -> {
          while (!over.get() && !Thread.currentThread().isInterrupted()) {
            action.accept(random);
            LockSupport.parkNanos(random.nextInt(2_000_000));
          }
          return null;
        });
  }

  private void stop(List<Future<?>> workers) throws Exception {
    over.set(true);
    for (Future<?> worker : workers) {
      assertThat(outcome(worker)).isNull();
    }
  }

  private void insert(Cache<Long, String> cache, int way) {
    long id = lastId.incrementAndGet();
    Supplier<Long> commit =
        () -> {
          rows.put(id, "new");
          return id;
        };
    Confirmation confirmation =
        switch (way) {
          case 0 -> cache.update(id, () -> rows.put(id, "new"));
          case 1 -> cache.insert(commit::get, key -> key).confirmation();
          case 2 -> cache.invalidate(commit.get());
          default -> {
            rows.put(id, "unannounced");
            yield CONFIRMED;
          }
        };
    if (confirmation == CONFIRMED) {
      confirmed.add(id);
    }
  }

  private void read(Cache<Long, String> cache, SplittableRandom random) {
    int count = confirmed.size();
    long id = confirmed.get(count - 1 - random.nextInt(random.nextBoolean() ? 2 : count));
    if (cache.get(id) == null) {
      falselyAbsent.add(id);
    }
    // Ids that are about to exist, so that their absence is fresh in every tier.
    cache.get(lastId.get() + random.nextInt(5));
  }
}
