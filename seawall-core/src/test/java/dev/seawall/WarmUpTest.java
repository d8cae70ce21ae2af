package dev.seawall;

import static dev.seawall.Traffic.eventually;
import static dev.seawall.Traffic.filled;
import static dev.seawall.Traffic.ids;
import static dev.seawall.Traffic.outcome;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Rows.Pause;
import dev.seawall.testkit.RedisServer;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(CONCURRENT)
class WarmUpTest {
  @AutoClose private static final NodePair nodes = new NodePair();
  @AutoClose private final Fleet fleet = new Fleet();
  private final ManualClock clock = new ManualClock();
  private final Rows rows = filled(1_000);

  private Cache<Long, String> inTens(Seawall node) {
    return Fleet.rows(node).bulkLoader(rows::findAll).maxBatch(10).build(rows::find);
  }

  @Test
  void loadsInBatchesAndReportsProgress() throws Exception {
    Cache<Long, String> cache = inTens(clock.node(fleet));
    rows.pauseNextQuery().resume();
    Pause second = fleet.own(rows.pauseNextQuery());

    WarmUp warmUp = cache.warmUp(ids(1, 95));
    second.awaitReached();
    assertThat(warmUp.keysDone()).isEqualTo(10);
    second.resume();

    assertThat(outcome(warmUp.completion())).isEqualTo(95L);
    assertThat(cache.getAll(ids(1, 95))).hasSize(95);
    assertThat(rows.queries()).isEqualTo(10);
  }

  @Test
  void cancellingStartsNoFurtherLoadAndFreesThePermit() throws Exception {
    Seawall node = clock.node(fleet);
    Cache<Long, String> cache = inTens(node);
    Pause first = fleet.own(rows.pauseNextQuery());
    WarmUp warmUp = cache.warmUp(ids(1, 100));
    first.awaitReached();

    warmUp.cancel();
    first.resume();

    eventually(() -> node.stats().runningLoads() == 0);
    assertThat(cache.getAll(ids(1, 10))).hasSize(10);
    await().during(ofMillis(200)).until(() -> rows.queries() == 1);
    assertThat(warmUp.completion()).isCancelled();
  }

  @Test
  void yieldsToReadersAndWaitsOutRefusals() throws Exception {
    Seawall node = clock.node(fleet, Guard.builder().maxConcurrentLoads(2));
    Cache<Long, String> cache = Fleet.rows(node).fallback(id -> "fallback").build(rows::find);
    Pause busy = fleet.own(rows.pauseNextQuery());
    Future<String> read = cache.getAsync(500L);
    busy.awaitReached();

    WarmUp warmUp = cache.warmUp(ids(1, 20));
    eventually(() -> node.stats().waitingLoads() > 0);
    assertThat(cache.get(501L)).isEqualTo("v501");
    clock.advance(ofSeconds(1));
    eventually(() -> cache.stats().refusals() > 0);
    assertThat(warmUp.keysDone()).isZero();
    busy.resume();

    assertThat(outcome(read)).isEqualTo("v500");
    assertThat(outcome(warmUp.completion())).isEqualTo(20L);
    assertThat(rows.loads()).isEqualTo(22);
  }

  @Test
  void failureOfTheLoaderEndsItDespiteAFallback() throws Exception {
    Cache<Long, String> cache =
        Fleet.rows(clock.node(fleet))
            .fallback(id -> "fallback")
            .build(
                id -> {
                  throw new SQLException("no such table");
                });
    assertThat((Throwable) outcome(cache.warmUp(ids(1, 20)).completion()))
        .hasCauseInstanceOf(SQLException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nodesThatWarmUpTogetherLoadEachKeyOnce(boolean bulk) throws Exception {
    var caches =
        nodes.caches("both" + bulk, rows, c -> bulk ? c.bulkLoader(rows::findAll).maxBatch(20) : c);

    for (WarmUp warmUp : caches.stream().map(cache -> cache.warmUp(ids(1, 200))).toList()) {
      assertThat(outcome(warmUp.completion())).isEqualTo(200L);
    }

    assertThat(rows.loads()).isEqualTo(200);
    assertThat(caches).allMatch(cache -> cache.stats().localEntries() == 200);
  }

  @Test
  void readerOnAnotherNodeDoesNotWaitForKeysThatTheWarmUpHasNotReached() throws Exception {
    var caches = nodes.caches("ahead", rows, c -> c);
    List<Pause> held = Stream.generate(() -> fleet.own(rows.pauseNextQuery())).limit(4).toList();
    WarmUp warmUp = caches.get(0).warmUp(ids(1, 400));
    for (Pause pause : held) {
      pause.awaitReached();
    }

    assertThat(caches.get(1).getAsync(400L).get(20, SECONDS)).isEqualTo("v400");
    warmUp.cancel();
  }

  @Test
  void waitsForRedisInsteadOfLoadingWhatCannotBeStored() throws Exception {
    RedisServer redis = fleet.own(RedisServer.start());
    redis.kill();
    Seawall node = fleet.own(Seawall.builder().redis(redis.uri()).build());
    WarmUp warmUp = inTens(node).warmUp(ids(1, 20));
    await().during(ofMillis(200)).until(() -> rows.loads() == 0);

    redis.restart();

    assertThat(outcome(warmUp.completion())).isEqualTo(20L);
    assertThat(rows.loads()).isEqualTo(20);
  }
}
