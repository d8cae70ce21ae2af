package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.testkit.NodeProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any number of readers of one missing key cause one load, and a dead loader is replaced. */
class OneLoadTest extends RedisScene {
  /** The slow load outlasts its load lease of 3 s, which therefore has to be renewed. */
  @ParameterizedTest
  @ValueSource(longs = {0, 5000})
  void fourNodesOf64ThreadsLoadAColdKeyOnce(long loadMillis) throws Exception {
    rows.put(1, "v1");
    CountDownLatch start = new CountDownLatch(1);
    List<Future<String>> reads = new ArrayList<>();
    for (int n = 0; n < 4; n++) {
      Cache<Long, String> cache =
          Fleet.rows(node(loadMillis == 0 ? node -> node : SHORT_LEASE))
              .build(
                  id -> {
                    Thread.sleep(loadMillis);
                    return rows.find(id);
                  });
      for (int thread = 0; thread < 64; thread++) {
        reads.add(
            fleet.start(
                () -> {
                  start.await();
                  return cache.get(1L);
                }));
      }
    }

    start.countDown();

    assertThat(reads).extracting(Scene::result).hasSize(256).containsOnly("v1");
    assertThat(rows.queries()).isEqualTo(1);
  }

  @Test
  void anotherNodeTakesOverTheLoadLeaseOfAKilledOne() throws Exception {
    Cache<Long, String> b = cache(node(SHORT_LEASE));
    rows.put(1, "v1");
    NodeProcess holder = fleet.own(NodeProcess.start(Holder.class, redis.uri(), fleet.namespace));
    holder.expect("loading");
    Future<String> waiting = b.getAsync(1L);
    cached(2, "another key", b);
    assertThat(waiting).isNotDone();

    holder.kill();

    assertThat((Long) redis.call("PTTL", entryOf(1)))
        .as("within two lease times")
        .isBetween(1L, 3500L);
    assertThat(result(waiting)).isEqualTo("v1");
    Fleet.awaitFills(b, List.of(1L));
    assertThat(redis.text("GET", entryOf(1)))
        .as("stored, so loaded under the lease")
        .startsWith("V");
  }

  /** Takes the load lease of row 1, and never fills it. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] args) {
      Seawall node =
          SHORT_LEASE
              .apply(Seawall.builder())
              .redis(args[0])
              .namespace(args[1])
              .redisDeadline(Duration.ofSeconds(20))
              .build();
      Cache<Long, String> cache =
          Fleet.rows(node)
              .build(
                  id -> {
                    System.out.println("loading");
                    new CountDownLatch(1).await();
                    return null;
                  });
      Fleet.ready(node);
      cache.get(1L);
    }
  }
}
