package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.Rows.Pause;
import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.Hold;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Nothing tells a direct load of a write, so it is neither kept nor joined once it has begun. */
class DirectLoadTest extends RedisScene {
  @Test
  void newcomersDoNotJoinADirectLoadThatHasBegun() throws Exception {
    Cache<Long, String> a = cache(node());
    Cache<Long, String> b = Fleet.rows(node()).replicaLag(Duration.ofMinutes(5)).build(rows::find);
    b.update(1L, () -> rows.put(1, "v1"));
    Pause begun = pauseNextQuery();
    Future<String> early = a.getAsync(1L);
    begun.awaitReached();
    assertThat(b.update(1L, () -> rows.put(1, "v2"))).isEqualTo(CONFIRMED);

    List<CompletableFuture<String>> newcomers =
        Stream.generate(() -> a.getAsync(1L)).limit(20).toList();
    assertWaits(newcomers.get(19));
    begun.resume();

    assertThat(result(early)).isEqualTo("v1");
    assertThat(newcomers).extracting(Scene::result).containsOnly("v2");
    assertThat(rows.peak()).isEqualTo(1);
    assertThat(a.stats().directLoads()).isEqualTo(rows.queries()).isLessThan(20);
  }

  @Test
  void whatWasLoadedWithoutAReadLeaseIsNotKeptWhenTheLeaseReturns() throws Exception {
    FaultProxy proxy = proxy();
    Seawall nodeA = node(proxy.uri(), SHORT_LEASE);
    Cache<Long, String> a = cache(nodeA);
    Cache<Long, String> b = cache(node(SHORT_LEASE));
    rows.put(1, "v1");
    Hold outage = deafen(proxy);
    soon().until(() -> nodeA.stats().degraded());
    assertThat(a.get(1L)).isEqualTo("v1");
    Pause load = pauseNextQuery();
    Future<String> late = a.getAsync(1L);
    load.awaitReached();

    assertThat(b.update(1L, () -> rows.put(1, "v2"))).isEqualTo(CONFIRMED);
    outage.release();
    Fleet.ready(nodeA);
    load.resume();

    assertThat(result(late)).isEqualTo("v1");
    assertThat(a.stats().localEntries()).isZero();
    assertThat(a.get(1L)).isEqualTo("v2");
  }
}
