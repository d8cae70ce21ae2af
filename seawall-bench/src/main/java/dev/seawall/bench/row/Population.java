package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.seawall.Cache;
import dev.seawall.Seawall;
import dev.seawall.bench.contender.Setup;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Heap;
import dev.seawall.bench.trial.Keys;
import dev.seawall.testkit.RedisServer;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * A set of entries, and the memory that they take in Seawall, in plain Caffeine and in plain Redis.
 *
 * @param plainBytes a value as an application would store it, with no framing
 */
record Population<K, V>(
    int count,
    Class<K> keyType,
    LongFunction<K> key,
    Class<V> valueType,
    Function<K, V> value,
    Function<V, byte[]> plainBytes) {
  private static final String CACHE = "items";
  private static final int BATCH = 500;
  private static final int MAX_PASSES = 5;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Up to a million keys from here all have seven digits. */
  private static final long FIRST_ID = 1_000_000;

  record Weight(Heap heap, long redisBytes) {}

  /** The local tier is bounded by entries and by bytes, as by default, which takes more room. */
  Weight inSeawall(RedisServer redis) {
    Heap heap;
    try (Seawall node = Seawall.builder().redis(redis.uri()).redisDeadline(PATIENCE).build()) {
      Cache<K, V> cache =
          node.cache(CACHE, keyType, valueType)
              .localSize(count)
              .localBytes(count * 4096L)
              .bulkLoader(keys -> keys.stream().collect(toMap(identity(), value)))
              .build(value::apply);
      Heap empty = baseline();
      // A node that is paused for longer than its read lease drops its local entries.
      for (int pass = 0; cache.stats().localEntries() < count; pass++) {
        check(pass < MAX_PASSES && node.awaitReady(PATIENCE), "the local tier did not fill");
        inBatches(cache::getAll);
        Keys.settle();
      }
      heap = Heap.live().minus(empty);
    }
    return new Weight(heap, weighAndEmpty(redis, count + 1));
  }

  /** Bounded by size, with no expiry. */
  Heap inCaffeine() {
    var cache = Caffeine.newBuilder().maximumSize(count).executor(Runnable::run).<K, V>build();
    Heap empty = baseline();
    inBatches(keys -> keys.forEach(each -> cache.put(each, value.apply(each))));
    Heap heap = Heap.live().minus(empty);
    check(cache.estimatedSize() == count, "Caffeine did not keep every entry");
    return heap;
  }

  /** By {@code SET items:<key> <plain bytes> EX}: Seawall's longer key counts against it. */
  long inPlainRedis(RedisServer redis) {
    try (RedisClient client = RedisClient.create(redis.uri())) {
      var commands = client.connect(ByteArrayCodec.INSTANCE).async();
      Function<K, Future<?>> set =
          each ->
              commands.setex(
                  (CACHE + ':' + each).getBytes(UTF_8),
                  Setup.DEFAULT_TTL.toSeconds(),
                  plainBytes.apply(value.apply(each)));
      inBatches(
          keys ->
              LettuceFutures.awaitAll(PATIENCE, keys.stream().map(set).toArray(Future<?>[]::new)));
    }
    return weighAndEmpty(redis, count);
  }

  /** What the last node left may outlive one collection, and would then count as a saving. */
  private static Heap baseline() {
    System.gc();
    Keys.settle();
    return Heap.live();
  }

  private void inBatches(Consumer<List<K>> action) {
    Crowd.forEach(
        2,
        (count + BATCH - 1) / BATCH,
        batch ->
            action.accept(
                LongStream.range(batch * BATCH, Math.min((batch + 1) * BATCH, count))
                    .mapToObj(i -> key.apply(FIRST_ID + i))
                    .toList()));
  }

  /** What emptying Redis frees, so that its scripts and statistics are left out. */
  private static long weighAndEmpty(RedisServer redis, long keys) {
    long found = Long.parseLong(redis.text("DBSIZE"));
    check(found == keys, "Redis holds %d keys, not %d", found, keys);
    long full = usedMemory(redis);
    redis.call("FLUSHALL", "SYNC");
    return full - usedMemory(redis);
  }

  private static long usedMemory(RedisServer redis) {
    return Long.parseLong(requireNonNull(redis.info("memory").get("used_memory")));
  }
}
