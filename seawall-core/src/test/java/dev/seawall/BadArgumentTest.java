package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A bad argument is refused at once, by name, and before anything is done. */
class BadArgumentTest extends RedisScene {
  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(words);
  }

  private List<ThrowingCallable> callsWith(Cache<String, String> cache, String key) {
    List<String> keys = Arrays.asList("good", key);
    Write write = () -> rows.put(1, "ran");
    return List.of(
        () -> cache.get(key),
        () -> cache.get(key, Priority.LOW),
        () -> cache.get(key, same -> "own"),
        () -> cache.getAnswer(key),
        () -> cache.getAll(keys),
        () -> cache.getAsync(key).join(),
        () -> cache.warmUp(keys).completion().join(),
        () -> cache.invalidate(key),
        () -> cache.invalidateAll(keys),
        () -> cache.update(key, write),
        () -> cache.updateAll(keys, write),
        () -> cache.insert(() -> 1, id -> key));
  }

  @Test
  void aNullOrOverlongKeyIsRefusedByEveryCall() throws Exception {
    Cache<String, String> cache =
        node().cache("names", String.class, String.class).build(key -> rows.find(1L));

    assertThat(callsWith(cache, null))
        .allSatisfy(call -> assertThatThrownBy(call).hasMessageContainingAll("names", "null key"));
    for (String key : List.of("k".repeat(4097), "键".repeat(1400))) {
      assertThat(callsWith(cache, key))
          .allSatisfy(
              call ->
                  assertThatThrownBy(call)
                      .hasMessageContaining("names")
                      .hasMessageFindingMatch("4 KiB|4096|4,096")
                      .hasMessageNotContaining(key));
    }

    assertThat(rows.queries()).isZero();
    assertThat(rows.find(1L)).isNull();
  }

  @Test
  void theLongestAndTheEmptyKeyWork() throws Exception {
    Cache<String, String> a =
        node().cache("names", String.class, String.class).build(key -> rows.find(1L));
    Cache<String, String> b =
        node().cache("names", String.class, String.class).build(key -> rows.find(1L));

    for (String key : List.of("k".repeat(4090), "")) {
      rows.put(1, "v1");
      assertThat(b.get(key)).isEqualTo("v1");
      assertThat(a.update(key, () -> rows.put(1, "v2"))).isEqualTo(CONFIRMED);
      assertThat(b.get(key)).isEqualTo("v2");
    }
  }

  @Test
  void aBadDurationIsRefusedWithItsRange() throws Exception {
    Seawall node = node();
    CacheBuilder<Long, String> cache = Fleet.rows(node);
    Map<String, Consumer<Duration>> options =
        Map.of(
            "ttl",
            cache::ttl,
            "absentTtl",
            cache::absentTtl,
            "replicaLag",
            cache::replicaLag,
            "serveStaleFor",
            cache::serveStaleFor,
            "rebuildFilterEvery",
            cache::rebuildFilterEvery,
            "leaseTime",
            Seawall.builder()::leaseTime,
            "redisDeadline",
            Seawall.builder()::redisDeadline,
            "timeout",
            node::awaitReady);

    options.forEach(
        (name, option) -> {
          assertRefused(() -> option.accept(Duration.ofSeconds(-1)), name, "between", "-1 s");
          assertRefused(
              () -> option.accept(Duration.ofSeconds(Long.MAX_VALUE, 999_999_999)),
              name,
              "between");
          assertThatThrownBy(() -> option.accept(null)).hasMessageContainingAll(name, "null");
        });
    assertRefused(() -> cache.ttl(Duration.ZERO), "ttl", "1 ms");
    assertRefused(() -> cache.ttl(Duration.ofNanos(600)), "ttl", "1 ms");
  }

  @Test
  void aNameThatIsTakenOrBlankIsRefused() throws Exception {
    Seawall node = node();
    Cache<Long, String> first = cache(node);
    cached(1, "v1", first);

    assertRefused(() -> cache(node), "already has", "rows");
    assertRefused(() -> node.cache(" ", Long.class, String.class), "name", "blank");
    assertRefused(() -> Seawall.builder().namespace(""), "namespace", "blank");

    cache(node()).update(1L, () -> rows.put(1, "v2"));
    assertThat(first.get(1L)).isEqualTo("v2");
  }

  @Test
  void byDefaultValuesAreCachedUpTo16MiB() throws Exception {
    Cache<Integer, byte[]> cache =
        node().cache("blobs", Integer.class, byte[].class).localSize(0).build(byte[]::new);
    int limit = 16 << 20;

    for (int size : List.of(limit - 100, limit - 100, limit + 1, limit + 1)) {
      assertThat(cache.get(size)).hasSize(size);
    }

    assertThat(cache.stats().redisHits()).isEqualTo(1);
    assertThat(cache.stats().uncachedValues()).isEqualTo(2);
  }
}
