package dev.seawall;

import static dev.seawall.Priority.CRITICAL;
import static dev.seawall.Priority.LOW;
import static dev.seawall.Priority.NORMAL;
import static dev.seawall.Traffic.eventually;
import static dev.seawall.Traffic.filled;
import static dev.seawall.Traffic.ids;
import static dev.seawall.Traffic.outcome;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Rows.Pause;
import dev.seawall.testkit.RedisServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class MergedLoadsTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final ManualClock clock = new ManualClock();
  private final Rows rows = filled(1_000);
  private final List<Set<Long>> batches = new CopyOnWriteArrayList<>();

  private CacheBuilder<Long, String> merging(Seawall node) {
    return Fleet.rows(node)
        .bulkLoader(
            keys -> {
              batches.add(Set.copyOf(keys));
              if (keys.contains(13L)) {
                throw new SQLException("unlucky");
              }
              return rows.findAll(keys);
            });
  }

  private Seawall onePermit() {
    return clock.node(fleet, Guard.builder().maxConcurrentLoads(1));
  }

  /** Starts a lone miss, and holds its query. */
  private Pause hold(Cache<Long, String> cache, long id) throws InterruptedException {
    Pause pause = fleet.own(rows.pauseNextQuery());
    assertThat(cache.getAsync(id)).isNotDone();
    pause.awaitReached();
    return pause;
  }

  /** Returns when every one of them waits for a query. */
  private List<Future<String>> misses(
      Cache<Long, String> cache, List<Long> keys, Priority priority) {
    List<Future<String>> reads = new ArrayList<>();
    for (long id : keys) {
      CompletableFuture<Thread> reader = new CompletableFuture<>();
      reads.add(
          fleet.start(
              () -> {
                reader.complete(Thread.currentThread());
                return cache.get(id, priority);
              }));
      eventually(() -> isWaitingForAnAnswer(reader.join()));
    }
    return reads;
  }

  private static boolean isWaitingForAnAnswer(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return blocker != null && blocker.getClass().getName().startsWith("dev.seawall");
  }

  private static void assertAnswered(List<Future<String>> reads, long firstId) throws Exception {
    for (int i = 0; i < reads.size(); i++) {
      assertThat(outcome(reads.get(i))).isEqualTo("v" + (firstId + i));
    }
  }

  @Test
  void loneMissIsLoadedWithNoTimePassing() {
    assertThat(merging(clock.node(fleet)).build(rows::find).get(1L)).isEqualTo("v1");
    assertThat(batches).isEmpty();
  }

  @Test
  void missesBehindTwoQueriesBecomeOneQueryUnderOnePermit() throws Exception {
    Seawall node = clock.node(fleet);
    Cache<Long, String> cache = merging(node).build(rows::find);
    Pause first = hold(cache, 1);
    hold(cache, 2);
    var reads = misses(cache, ids(21, 40), NORMAL);
    Future<String> absent = misses(cache, List.of(2_000L), NORMAL).get(0);
    Pause merged = fleet.own(rows.pauseNextQuery());

    first.resume();
    merged.awaitReached();
    assertThat(node.stats().runningLoads()).isEqualTo(2);
    merged.resume();

    assertAnswered(reads, 21);
    assertThat(outcome(absent)).isNull();
    assertThat(batches).singleElement().satisfies(keys -> assertThat(keys).hasSize(21));
    assertThat(cache.stats().mergedLoads()).isEqualTo(21);
  }

  @Test
  void twoSlowQueriesDoNotHoldUpOtherMisses() throws Exception {
    Cache<Long, String> cache = merging(clock.node(fleet)).build(rows::find);
    hold(cache, 1);
    hold(cache, 2);
    var reads = misses(cache, ids(21, 22), NORMAL);
    clock.advance(ofMillis(100));
    assertAnswered(reads, 21);
  }

  @Test
  void fullBatchDoesNotWaitForTheTwoQueries() throws Exception {
    Cache<Long, String> cache = merging(clock.node(fleet)).maxBatch(10).build(rows::find);
    hold(cache, 1);
    hold(cache, 2);
    assertThat(fleet.start(() -> cache.getAll(ids(21, 30))).get(30, SECONDS)).hasSize(10);
  }

  @Test
  void batchesKeepToTheLimitAndTheMostUrgentKeysGoFirst() throws Exception {
    Cache<Long, String> cache = merging(onePermit()).maxBatch(4).build(rows::find);
    Pause first = hold(cache, 1);
    var low = misses(cache, ids(21, 26), LOW);
    var critical = misses(cache, ids(31, 32), CRITICAL);

    first.resume();

    assertAnswered(low, 21);
    assertAnswered(critical, 31);
    assertThat(batches).containsExactly(Set.of(31L, 32L, 21L, 22L), Set.copyOf(ids(23, 26)));
  }

  @Test
  void batchTakesThePriorityOfItsMostUrgentKey() throws Exception {
    Seawall node = clock.node(fleet, Guard.builder().maxConcurrentLoads(2));
    Cache<Long, String> cache = merging(node).build(rows::find);
    hold(cache, 1);
    var low = misses(cache, ids(21, 22), LOW);
    assertThat(node.stats().waitingLoads()).as("the last permit is not for LOW").isEqualTo(1);

    assertThat(cache.get(23L, CRITICAL)).isEqualTo("v23");

    assertAnswered(low, 21);
    assertThat(batches).containsExactly(Set.copyOf(ids(21, 23)));
  }

  @Test
  void criticalMissIsNotRefusedWithABatchThatItHasOnlyJustJoined() throws Exception {
    Guard.Builder guard = Guard.builder().maxConcurrentLoads(1).maxWait(ofMillis(200));
    Cache<Long, String> cache = merging(clock.node(fleet, guard)).build(rows::find);
    Pause first = hold(cache, 1);
    var normal = misses(cache, ids(21, 21), NORMAL);
    clock.advance(ofMillis(180));
    var critical = misses(cache, ids(31, 31), CRITICAL);

    clock.advance(ofMillis(20));
    assertThat(outcome(normal.get(0))).isInstanceOf(OverloadedException.class);
    first.resume();

    assertAnswered(critical, 31);
  }

  @Test
  void criticalReadIsNotRefusedWithALoadOfItsKeyThatItHasOnlyJustJoined() throws Exception {
    Guard.Builder guard = Guard.builder().maxConcurrentLoads(1).maxWait(ofMillis(200));
    Cache<Long, String> cache = Fleet.rows(clock.node(fleet, guard)).build(rows::find);
    Pause first = hold(cache, 1);
    var normal = misses(cache, ids(21, 21), NORMAL);
    clock.advance(ofMillis(180));
    var critical = misses(cache, ids(21, 21), CRITICAL);

    clock.advance(ofMillis(20));
    assertThat(outcome(normal.get(0))).isInstanceOf(OverloadedException.class);
    first.resume();

    assertAnswered(critical, 21);
  }

  @Test
  void missThatFindsNoPlaceInABatchIsRefusedByItsDeadline() throws Exception {
    Cache<Long, String> cache = merging(onePermit()).maxBatch(2).build(rows::find);
    Pause first = hold(cache, 1);
    var reads = misses(cache, ids(21, 23), NORMAL);
    Pause second = fleet.own(rows.pauseNextQuery());
    clock.advance(ofMillis(500));
    first.resume();
    second.awaitReached();

    clock.advance(ofMillis(450));

    assertThat(outcome(reads.get(2))).isInstanceOf(OverloadedException.class);
  }

  @Test
  void longGetAllOnAnIdleDatabaseIsNotRefused() {
    BulkLoader<Long, String> takes50Millis =
        keys -> {
          clock.advance(ofMillis(50));
          Thread.sleep(5);
          return rows.findAll(keys);
        };
    Cache<Long, String> cache =
        Fleet.rows(onePermit()).bulkLoader(takes50Millis).maxBatch(10).build(rows::find);
    assertThat(cache.getAll(ids(1, 500))).hasSize(500);
    assertThat(rows.queries()).isEqualTo(50);
  }

  @Test
  void failedQueryFailsEachOfItsReadsAndCachesNothing() throws Exception {
    Seawall node = onePermit();
    Cache<Long, String> cache = merging(node).build(rows::find);
    Pause first = hold(cache, 1);
    var reads = misses(cache, ids(11, 14), NORMAL);

    first.resume();

    for (Future<String> read : reads) {
      assertThat((Throwable) outcome(read)).hasCauseInstanceOf(SQLException.class);
    }
    assertThat(node.stats().runningLoads()).isZero();
    assertThat(cache.stats().failedLoads()).isEqualTo(4);
    assertThat(cache.get(11L)).isEqualTo("v11");
  }

  @Test
  void perCallLoaderIsNeverMerged() throws Exception {
    Cache<Long, String> cache = merging(clock.node(fleet)).build(rows::find);
    hold(cache, 1);
    hold(cache, 2);
    assertThat(cache.get(3L, id -> Thread.currentThread().getName()))
        .isEqualTo(Thread.currentThread().getName());
  }

  @Test
  void directLoadsAreMergedWhileRedisIsOut() throws Exception {
    RedisServer redis = fleet.own(RedisServer.start());
    Guard guard = Guard.builder().maxConcurrentLoads(1).maxWait(ofSeconds(30)).build();
    Seawall node = fleet.node(redis.uri(), builder -> builder.guard(guard));
    Cache<Long, String> cache = merging(node).build(rows::find);
    redis.kill();
    eventually(() -> node.stats().degraded());
    Pause first = hold(cache, 1);
    var reads = misses(cache, ids(21, 30), NORMAL);

    first.resume();

    assertAnswered(reads, 21);
    assertThat(batches).containsExactly(Set.copyOf(ids(21, 30)));
    assertThat(cache.stats().directLoads()).isEqualTo(11);
  }
}
