package dev.seawall;

import static dev.seawall.Drill.until;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs with the default lease time and deadline, and alone, since it prints timings. */
@Isolated
class OutageUnderLoadTest {
  private static final int READERS = 64;
  private static final int LIMIT = 16;

  @AutoClose final Drill drill = new Drill();
  final RedisServer redis = drill.own(RedisServer.start());
  final AtomicInteger running = new AtomicInteger();
  final AtomicInteger peak = new AtomicInteger();
  final AtomicLong slowest = new AtomicLong();
  final AtomicBoolean done = new AtomicBoolean();

  @Test
  void readersSeeNoErrorWhileRedisIsKilled() throws Exception {
    readThrough("killed", redis::kill, redis::restart);
  }

  @Test
  void readersSeeNoErrorWhileRedisIsFrozen() throws Exception {
    readThrough("frozen", redis::freeze, redis::thaw);
  }

  private void readThrough(String fault, Runnable begin, Runnable end) throws Exception {
    Guard guard = Guard.builder().maxConcurrentLoads(LIMIT).maxWait(Duration.ofSeconds(30)).build();
    Seawall node = drill.fleet.node(redis.uri(), builder -> builder.guard(guard));
    Cache<Long, String> cache = Fleet.rows(node).localSize(50).build(this::load);
    List<Future<Long>> readers = new ArrayList<>();
    for (int i = 0; i < READERS; i++) {
      readers.add(drill.fleet.start(() -> read(cache)));
    }
    drill.own(() -> done.set(true));
    until("Redis serves hits", () -> cache.stats().redisHits() > 2000);
    slowest.set(0);

    begin.run();
    Duration outage = Drill.lasting(2, 10);
    Drill.throughout(outage, () -> assertThat(readers).noneMatch(Future::isDone));
    long hits = cache.stats().redisHits();
    end.run();
    long back = System.nanoTime();
    until("hits are back", () -> cache.stats().redisHits() > hits);
    long recovery = System.nanoTime() - back;

    done.set(true);
    long reads = 0;
    for (Future<Long> reader : readers) {
      reads += reader.get(30, SECONDS);
    }
    System.out.printf(
        "Redis %s for %d s: %d reads, slowest %d ms with its load, at most %d loads at once, hits back after %d ms%n",
        fault,
        outage.toSeconds(),
        reads,
        slowest.get() / 1_000_000,
        peak.get(),
        recovery / 1_000_000);
    assertThat(cache.stats().directLoads()).isPositive();
    assertThat(peak.get()).isLessThanOrEqualTo(LIMIT);
  }

  private long read(Cache<Long, String> cache) {
    long reads = 0;
    for (; !done.get(); reads++) {
      long key = ThreadLocalRandom.current().nextLong(500);
      long start = System.nanoTime();
      String value = cache.get(key);
      slowest.accumulateAndGet(System.nanoTime() - start, Math::max);
      assertThat(value).isEqualTo("row " + key);
      LockSupport.parkNanos(2_000_000);
    }
    return reads;
  }

  /** A query of 1 ms. */
  private String load(Long key) {
    peak.accumulateAndGet(running.incrementAndGet(), Math::max);
    LockSupport.parkNanos(1_000_000);
    running.decrementAndGet();
    return "row " + key;
  }
}
