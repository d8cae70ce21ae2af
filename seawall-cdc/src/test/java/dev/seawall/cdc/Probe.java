package dev.seawall.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.Cache;
import dev.seawall.CacheBuilder;
import dev.seawall.Seawall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.awaitility.core.ThrowingRunnable;

/** One cache on several nodes, which counts its loads. */
final class Probe<K> {
  final List<Cache<K, String>> caches = new ArrayList<>();

  private final AtomicLong loads = new AtomicLong();

  Probe(
      List<Seawall> nodes,
      String name,
      Class<K> keyType,
      UnaryOperator<CacheBuilder<K, String>> options,
      Function<K, String> loader) {
    for (Seawall node : nodes) {
      caches.add(
          options
              .apply(
                  node.cache(name, keyType, String.class)
                      .neverExpire()
                      .absentTtl(Duration.ofHours(1)))
              .build(
                  key -> {
                    loads.incrementAndGet();
                    return loader.apply(key);
                  }));
    }
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(assertion);
  }

  /** The cache on the first node. */
  Cache<K, String> cache() {
    return caches.get(0);
  }

  /** Reads the key on every node, and tells whether none had to load it. */
  boolean hits(K key) {
    long before = loads.get();
    caches.forEach(cache -> cache.get(key));
    return loads.get() == before;
  }

  /** Waits until every node has this value cached. */
  void holds(K key, String value) {
    eventually(
        () -> {
          assertThat(caches).allSatisfy(cache -> assertThat(cache.get(key)).isEqualTo(value));
          assertThat(hits(key)).as("%s is cached", key).isTrue();
        });
  }
}
