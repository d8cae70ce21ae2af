package dev.seawall;

import static dev.seawall.Priority.CRITICAL;
import static dev.seawall.Traffic.filled;
import static dev.seawall.Traffic.ids;
import static dev.seawall.Traffic.outcome;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Demand at ten times what the guard admits, a twentieth of it critical. */
class OverloadedReadsTest {
  private static final int ADMITTED_PER_SECOND = 80;
  private static final int READS = 2_000;
  private static final long QUERY_MILLIS = 100;

  @AutoClose private final Fleet fleet = new Fleet();

  @ParameterizedTest(name = "{0} keys a query")
  @ValueSource(ints = {1, 2})
  void criticalReadsAreLoadedAndTheRestIsShed(int batch) throws Exception {
    Guard guard = Guard.builder().maxConcurrentLoads(8 / batch).build();
    Rows rows = filled(READS);
    BulkLoader<Long, String> query =
        keys -> {
          Thread.sleep(QUERY_MILLIS);
          return rows.findAll(keys);
        };
    CacheBuilder<Long, String> builder = Fleet.rows(fleet.node(null, b -> b.guard(guard)));
    Cache<Long, String> cache =
        (batch == 1 ? builder : builder.bulkLoader(query).maxBatch(batch))
            .build(id -> query.loadAll(Set.of(id)).get(id));
    List<Future<String>> critical = new ArrayList<>();
    List<Future<?>> others = new ArrayList<>();
    Queue<Long> refusalMillis = new ConcurrentLinkedQueue<>();

    long start = System.nanoTime();
    for (long id : ids(1, READS)) {
      LockSupport.parkNanos(
          start + SECONDS.toNanos(id) / (10 * ADMITTED_PER_SECOND) - System.nanoTime());
      long asked = System.nanoTime();
      if (id % 20 == 0) {
        critical.add(fleet.start(() -> cache.get(id, CRITICAL)));
      } else {
        others.add(
            cache
                .getAsync(id)
                .exceptionally(
                    refusal -> {
                      assertThat(refusal).isInstanceOf(OverloadedException.class);
                      refusalMillis.add(NANOSECONDS.toMillis(System.nanoTime() - asked));
                      return null;
                    }));
      }
    }

    int loaded = 0;
    for (Future<String> read : critical) {
      loaded += outcome(read) instanceof String ? 1 : 0;
    }
    for (Future<?> read : others) {
      read.get(30, SECONDS);
    }
    List<Long> times = refusalMillis.stream().sorted().toList();
    assertThat(times)
        .hasSizeGreaterThan(READS / 2)
        .hasSize((int) cache.stats().refusals() - (critical.size() - loaded));
    System.out.printf(
        "%d of %d critical reads loaded; %d refusals after %d ms (median), %d ms (longest)%n",
        loaded, critical.size(), times.size(), times.get(times.size() / 2), Collections.max(times));
    assertThat(loaded).isGreaterThanOrEqualTo(critical.size() * 99 / 100);
  }
}
