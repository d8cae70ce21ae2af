package dev.seawall;

import static dev.seawall.Confirmation.PENDING;
import static dev.seawall.Traffic.eventually;
import static dev.seawall.Traffic.filled;
import static dev.seawall.Traffic.ids;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.CacheStats.HotKey;
import dev.seawall.Rows.Pause;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** The counters that the tests of refresh, merging, the filter and degrading do not look at. */
@Execution(CONCURRENT)
class CacheStatsTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final Rows rows = filled(100);

  @Test
  void countsEachTierAndEachKindOfWrite() throws Exception {
    NodePair nodes = fleet.own(new NodePair());
    var caches = nodes.caches("rows", rows, c -> c.bulkLoader(rows::findAll).maxValueBytes(100));
    Cache<Long, String> cache = caches.get(0);
    rows.put(9, "large".repeat(100));

    caches.get(1).get(1L);
    cache.getAll(ids(1, 4));
    cache.getAll(ids(1, 2));
    cache.get(9L);
    cache.update(5L, () -> cache.get(5L));

    CacheStats stats = cache.stats();
    assertThat(stats)
        .returns(2L, CacheStats::localHits)
        .returns(1L, CacheStats::redisHits)
        .returns(0L, CacheStats::sharedReads)
        .returns(5L, CacheStats::loads)
        .returns(3L, CacheStats::queries)
        .returns(0L, CacheStats::mergedLoads)
        .returns(1L, CacheStats::directLoads)
        .returns(1L, CacheStats::uncachedValues)
        .returns(4L, CacheStats::localEntries)
        .returns(new CacheStats.Filter(false, 0, 0, 0), CacheStats::filter);
    assertThat(stats.writes().confirmed()).isEqualTo(1);
    assertThat(stats.writes().medianTime()).isPositive().isEqualTo(stats.writes().p99Time());

    nodes.redis.kill();
    assertThat(cache.invalidate(1L)).isEqualTo(PENDING);
    assertThat(cache.stats().writes().pending()).isEqualTo(1);
    assertThat(nodes.a.stats().pendingKeys()).isEqualTo(1);
    nodes.redis.restart();
    eventually(() -> nodes.a.stats().pendingKeys() == 0);
  }

  @Test
  void readersOfOneMissingKeyCountAsOneLoadAndSharedReads() throws Exception {
    Cache<Long, String> cache = Fleet.rows(fleet.node(null)).build(rows::find);
    Pause load = fleet.own(rows.pauseNextQuery());
    var reads = Stream.generate(() -> cache.getAsync(1L)).limit(10).toList();
    load.resume();

    assertThat(reads).allMatch(read -> read.join().equals("v1"));
    assertThat(cache.stats()).returns(1L, CacheStats::loads).returns(9L, CacheStats::sharedReads);
  }

  @Test
  void hotKeysAreReportedHottestFirstWithTheirRates() {
    ManualClock clock = new ManualClock();
    Seawall node = clock.node(fleet);
    Cache<Long, String> cache = Fleet.rows(node).hotKeys(2).build(rows::find);
    Cache<Long, String> secret =
        node.cache("secret", Long.class, String.class).hotKeys(0).build(rows::find);
    Random random = new Random(1);

    // 1,000 reads in each second of the clock: 60% of key 7, 30% of key 8.
    eventually(
        () -> {
          for (int i = 0; i < 10; i++) {
            int draw = random.nextInt(100);
            long id = draw < 60 ? 7 : draw < 90 ? 8 : draw;
            clock.advance(ofMillis(1));
            cache.get(id);
            secret.get(id);
          }
          List<HotKey> top = cache.stats().hotKeys();
          return cache.stats().localHits() > 1_500
              && top.size() == 2
              && Math.abs(top.get(0).readsPerSecond() - 600) < 100
              && Math.abs(top.get(1).readsPerSecond() - 300) < 100;
        });

    assertThat(cache.stats().hotKeys()).extracting(HotKey::key).containsExactly("7", "8");
    assertThat(secret.stats().hotKeys()).isEmpty();
    eventually(
        () -> {
          clock.advance(ofSeconds(1));
          return cache.stats().hotKeys().isEmpty();
        });
  }
}
