package dev.seawall;

import static dev.seawall.Traffic.eventually;
import static dev.seawall.Traffic.filled;
import static dev.seawall.Traffic.ids;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Rows.Pause;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class KeyFilterTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final ManualClock clock = new ManualClock();
  private final Rows rows = filled(1_000);

  private Cache<Long, String> filtered(String name, KeyScan<Long> scan) {
    Seawall node = clock.node(fleet);
    Cache<Long, String> cache =
        node.cache(name, Long.class, String.class).knownKeys(scan).build(rows::find);
    Fleet.ready(node);
    return cache;
  }

  private static long rejected(Cache<Long, String> cache, List<Long> keys) {
    long before = cache.stats().filterRejections();
    keys.forEach(cache::get);
    return cache.stats().filterRejections() - before;
  }

  @Test
  void floodOfAbsentKeysCostsUnderOneLoadInAThousand() {
    Cache<Long, String> cache = filtered("flood", rows::forEachId);
    assertThat(cache.getAll(ids(10_001, 60_000))).isEmpty();
    assertThat(rows.loads()).isLessThanOrEqualTo(50);
    assertThat(cache.getAll(ids(1, 1_000))).hasSize(1_000);
  }

  @Test
  void scanBlocksNeitherStartUpNorReads() throws Exception {
    Pause scan = fleet.own(new Pause());
    Seawall node = clock.node(fleet);
    KeyScan<Long> slow =
        sink -> {
          scan.stopHere();
          rows.forEachId(sink);
        };
    Cache<Long, String> cache = Fleet.rows(node).knownKeys(slow).build(rows::find);
    scan.awaitReached();

    assertThat(cache.get(1L)).isEqualTo("v1");
    assertThat(rejected(cache, ids(2_001, 2_010))).isZero();
    assertThat(node.awaitReady(Duration.ZERO)).isFalse();
    assertThat(node.stats().runningLoads()).isEqualTo(1);

    scan.resume();
    Fleet.ready(node);
    assertThat(rejected(cache, ids(2_011, 2_020))).isEqualTo(10);
  }

  @Test
  void rebuildThatFailsHalfwayHidesNoKeyAndIsTriedAgain() throws Exception {
    Pause failing = fleet.own(new Pause());
    Pause retried = fleet.own(new Pause());
    CacheWarnings warnings = fleet.own(new CacheWarnings("halfway"));
    AtomicInteger scans = new AtomicInteger();
    KeyScan<Long> scan =
        sink -> {
          int number = scans.incrementAndGet();
          if (number == 2) {
            ids(1, 500).forEach(sink);
            failing.stopHere();
            throw new SQLException("lost the cursor");
          }
          rows.forEachId(sink);
          if (number == 3) {
            retried.stopHere();
          }
        };
    Cache<Long, String> cache = filtered("halfway", scan);

    clock.advance(ofHours(1));
    failing.awaitReached();
    cache.update(1_001L, () -> rows.put(1_001, "during the failed scan"));
    assertThat(cache.getAll(ids(1, 1_001))).hasSize(1_001);
    failing.resume();
    eventually(
        () -> {
          clock.advance(ofMillis(100));
          return scans.get() == 3;
        });
    retried.awaitReached();
    cache.update(1_002L, () -> rows.put(1_002, "behind the next scan"));
    assertThat(rejected(cache, ids(2_001, 2_010))).as("by the old filter").isEqualTo(10);
    retried.resume();

    eventually(() -> cache.stats().filter().builds() == 2);
    clock.advance(ofMinutes(10));
    assertThat(cache.getAll(ids(1, 1_002))).hasSize(1_002);
    assertThat(warnings.messages).singleElement().asString().contains("failed after 500 keys");
  }

  @Test
  void filterGrowsWithInsertsAndIsRebuiltWhenCrowded() {
    Cache<Long, String> cache = filtered("growth", rows::forEachId);
    long bytes = cache.stats().filter().bytes();

    ids(1_001, 20_000).forEach(id -> rows.put(id, "new"));
    cache.invalidateAll(ids(1_001, 20_000));

    assertThat(cache.stats().filter().bytes()).isGreaterThan(bytes);
    assertThat(rejected(cache, ids(1, 20_000))).isZero();
    assertThat(rejected(cache, ids(100_001, 120_000))).isGreaterThan(19_960);
    clock.advance(ofMinutes(1));
    eventually(() -> cache.stats().filter().builds() == 2);
  }

  @Test
  void hourlyRebuildShedsDeletedKeys() {
    Cache<Long, String> cache = filtered("shedding", rows::forEachId);
    cache.updateAll(ids(1, 100), () -> ids(1, 100).forEach(rows::delete));
    assertThat(rejected(cache, ids(1, 100))).isZero();

    clock.advance(ofHours(1));
    eventually(() -> cache.stats().filter().builds() == 2);

    assertThat(rejected(cache, ids(1, 100))).isEqualTo(100);
  }

  @Test
  void clearSwitchesTheFilterOffUntilItIsRebuilt() {
    Cache<Long, String> cache = filtered("cleared", rows::forEachId);
    rows.put(2_001, "imported");
    cache.clear();

    assertThat(cache.get(2_001L)).isEqualTo("imported");
    assertThat(cache.stats().filter().ready()).isFalse();
    clock.advance(ofMinutes(1));
    eventually(() -> cache.stats().filter().ready());
  }

  @Test
  void spotCheckFindsAnUnannouncedInsertWarnsAndRebuilds() {
    CacheWarnings warnings = fleet.own(new CacheWarnings("unannounced"));
    Cache<Long, String> cache = filtered("unannounced", rows::forEachId);
    rows.put(2_001, "unannounced");
    assertThat(cache.get(2_001L)).isNull();

    eventually(
        () -> {
          clock.advance(ofMillis(100));
          return cache.get(2_001L) != null && !warnings.messages.isEmpty();
        });

    assertThat(warnings.messages).singleElement().asString().contains("was not announced");
    clock.advance(ofMinutes(1));
    eventually(() -> cache.stats().filter().builds() == 2);
    assertThat(rejected(cache, List.of(2_001L, 2_002L))).isEqualTo(1);
  }

  @Test
  void spotCheckAsksForOneKeyASecond() {
    Cache<Long, String> cache = filtered("sampled", rows::forEachId);
    for (int second = 1; second <= 3; second++) {
      assertThat(rejected(cache, ids(2_001, 2_010))).isEqualTo(10);
      clock.advance(ofSeconds(1));
      int checks = second;
      eventually(() -> rows.loads() >= checks);
    }
    assertThat(rows.loads()).isEqualTo(3);
    assertThat(cache.stats().filter().ready()).isTrue();
  }

  @Test
  void floodThatFillsTheGuardCannotKeepTheFilterFromBeingBuilt() throws Exception {
    Seawall node = clock.node(fleet, Guard.builder().maxConcurrentLoads(1));
    Cache<Long, String> other = node.cache("other", Long.class, String.class).build(rows::find);
    Pause first = fleet.own(rows.pauseNextQuery());
    fleet.own(rows.pauseNextQuery());
    List<Future<String>> flood = new ArrayList<>(List.of(other.getAsync(2_001L)));
    first.awaitReached();
    flood.add(other.getAsync(2_002L));
    Cache<Long, String> cache = Fleet.rows(node).knownKeys(rows::forEachId).build(rows::find);
    eventually(() -> node.stats().waitingLoads() == 2);

    first.resume();

    eventually(() -> cache.stats().filter().ready());
    assertThat(flood.get(1)).isNotDone();
  }
}
