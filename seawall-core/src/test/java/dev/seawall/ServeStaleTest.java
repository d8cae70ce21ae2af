package dev.seawall;

import static dev.seawall.Answer.Freshness.FALLBACK;
import static dev.seawall.Answer.Freshness.FRESH;
import static dev.seawall.Answer.Freshness.STALE;
import static dev.seawall.Confirmation.CONFIRMED;
import static dev.seawall.Confirmation.PENDING;
import static dev.seawall.Traffic.eventually;
import static dev.seawall.Traffic.ids;
import static dev.seawall.Traffic.outcome;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Rows.Pause;
import dev.seawall.testkit.RedisServer;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class ServeStaleTest {
  private static final Answer<String> OLD = new Answer<>("v1", STALE);
  private static final Answer<String> NONE = new Answer<>("none", FALLBACK);

  @AutoClose private final Fleet fleet = new Fleet();
  private final ManualClock clock = new ManualClock();
  private final FailingRows rows = new FailingRows();

  private Cache<Long, String> cache(Seawall node, Duration ttl) {
    return Fleet.rows(node)
        .ttl(ttl)
        .earlyRefresh(false)
        .serveStaleFor(ofHours(1))
        .fallback(id -> "none")
        .build(rows::find);
  }

  private Seawall node(RedisServer redis) {
    return fleet.node(redis.uri(), b -> b.leaseTime(ofSeconds(2)).redisDeadline(ofSeconds(1)));
  }

  /** Keys 1 and 2 have just expired, and the database is down. */
  private Cache<Long, String> expired(Seawall node) {
    Cache<Long, String> cache = cache(node, ofMinutes(1));
    cache.getAll(ids(1, 2));
    clock.advance(ofMinutes(1));
    rows.down = true;
    return cache;
  }

  @Test
  void expiredValueAnswersAFailedLoadUntilItsBound() {
    Cache<Long, String> cache = expired(clock.node(fleet));
    assertThat(cache.getAnswer(1L)).isEqualTo(OLD);
    assertThat(cache.getAnswer(3L)).as("never loaded").isEqualTo(NONE);

    clock.advance(ofMinutes(59));
    assertThat(cache.getAnswer(1L)).isEqualTo(OLD);
    clock.advance(ofMinutes(1).plusMillis(1));
    assertThat(cache.getAnswer(1L)).isEqualTo(NONE);
    assertThat(cache.stats().staleAnswers()).isEqualTo(2);
  }

  @Test
  void expiredValueIsNotServedWhileLoadsSucceed() {
    Cache<Long, String> cache = expired(clock.node(fleet));
    rows.table.put(1, "newer");
    rows.down = false;
    assertThat(cache.getAnswer(1L)).isEqualTo(new Answer<>("newer", FRESH));
  }

  @Test
  void invalidationAndClearRemoveTheCopy() {
    Cache<Long, String> cache = expired(clock.node(fleet));
    cache.invalidate(2L);
    assertThat(cache.getAnswer(2L)).isEqualTo(NONE);
    assertThat(cache.getAnswer(1L)).isEqualTo(OLD);
    cache.clear();
    assertThat(cache.getAnswer(1L)).isEqualTo(NONE);
  }

  @Test
  void staleValueIsNotCachedAsPartOfAnotherCachesValue() {
    Seawall node = clock.node(fleet);
    Cache<Long, String> inner = expired(node);
    Cache<Long, String> pages = node.cache("pages", Long.class, String.class).build(inner::get);
    assertThatThrownBy(() -> pages.get(1L)).hasCauseInstanceOf(ConnectException.class);
  }

  @Test
  void noReadOfAHotKeyFailsWhileRedisAndTheDatabaseAreBothDown() throws Exception {
    RedisServer redis = fleet.own(RedisServer.start());
    Seawall node = node(redis);
    Cache<Long, String> cache =
        Fleet.rows(node).ttl(ofMillis(500)).serveStaleFor(ofHours(1)).build(rows::find);
    Map<Long, String> hot = rows.table.findAll(Set.copyOf(ids(1, 10)));
    assertThat(cache.getAll(hot.keySet())).isEqualTo(hot);

    rows.down = true;
    redis.kill();

    Callable<Boolean> reader =
        () -> {
          eventually(
              () -> {
                boolean degraded = node.stats().degraded();
                hot.forEach((id, value) -> assertThat(cache.get(id)).isEqualTo(value));
                assertThat(cache.getAll(hot.keySet())).isEqualTo(hot);
                assertThat(cache.getAsync(1L).join()).isEqualTo("v1");
                return degraded;
              });
          return true;
        };
    for (Future<Boolean> read : Stream.generate(() -> fleet.start(reader)).limit(4).toList()) {
      assertThat(outcome(read)).isEqualTo(true);
    }
    assertThat(cache.getAnswer(1L)).isEqualTo(OLD);
  }

  @Test
  void copySurvivesANewTermButNotAnotherNodesWriteOrANewEpoch() {
    RedisServer redis = fleet.own(RedisServer.start());
    Seawall node = node(redis);
    Cache<Long, String> cache = cache(node, ofMillis(300));
    cache.getAll(ids(1, 2));
    rows.down = true;

    redis.stop();
    eventually(() -> node.stats().degraded());
    redis.restart();
    Fleet.ready(node);
    assertThat(cache.getAnswer(1L)).isEqualTo(OLD);
    assertThat(cache.getAnswer(2L)).isEqualTo(new Answer<>("v2", STALE));

    assertThat(cache(node(redis), ofMillis(300)).invalidate(2L)).isEqualTo(CONFIRMED);
    eventually(() -> cache.getAnswer(2L).equals(NONE));
    assertThat(cache.getAnswer(1L)).isEqualTo(OLD);

    redis.call("FLUSHALL");
    eventually(() -> cache.getAnswer(1L).equals(NONE));
  }

  @Test
  void directLoadOfAnOutageIsKeptUnlessThisNodeChangesItsKey() throws Exception {
    RedisServer redis = fleet.own(RedisServer.start());
    redis.kill();
    Seawall node = fleet.own(Seawall.builder().redis(redis.uri()).build());
    Cache<Long, String> cache = cache(node, ofMinutes(1));
    assertThat(cache.getAnswer(1L)).isEqualTo(new Answer<>("v1", FRESH));
    assertThat(cache.getAnswer(1L)).isEqualTo(OLD);
    Pause late = fleet.own(rows.table.pauseNextQuery());
    Future<String> overtaken = cache.getAsync(2L);
    late.awaitReached();

    assertThat(cache.invalidateAll(ids(1, 2))).isEqualTo(PENDING);
    late.resume();

    assertThat(outcome(overtaken)).isEqualTo("v2");
    rows.down = true;
    assertThat(List.of(cache.getAnswer(1L), cache.getAnswer(2L))).containsOnly(NONE);
    // So that closing has nothing left to deliver.
    redis.restart();
  }
}
