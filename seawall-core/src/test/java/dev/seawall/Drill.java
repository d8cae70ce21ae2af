package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** A fleet over one table, whose Redis is about to fail. Every row starts as "old". */
final class Drill implements AutoCloseable {
  static final List<Long> KEYS = LongStream.range(0, 500).boxed().toList();

  /** Long enough that a busy machine does not make a lease lapse. */
  static final Duration LEASE = Duration.ofSeconds(2);

  final Fleet fleet = new Fleet();
  final Rows rows = new Rows();

  /** A node and its cache. */
  record Member(Seawall node, Cache<Long, String> cache) {
    long hits() {
      CacheStats stats = cache.stats();
      return stats.localHits() + stats.redisHits();
    }

    /** Reads until the answer comes from a cache. Every answer on the way has to be right. */
    void readsOnly(long key, String expected) {
      until(
          "key " + key + " is served from the cache",
          () -> {
            long before = hits();
            assertThat(cache.get(key)).as("key %d", key).isEqualTo(expected);
            return hits() > before;
          });
      Fleet.awaitFills(cache, List.of(key));
    }

    void awaitDegraded() {
      until("the node is degraded", () -> node.stats().degraded());
    }

    void awaitDelivered() {
      until("the queue is empty", () -> node.stats().pendingKeys() == 0);
    }
  }

  Drill() {
    KEYS.forEach(key -> rows.put(key, "old"));
  }

  /** A few seconds, or with {@code -Dseawall.long=true} the full time. */
  static Duration lasting(int shortSeconds, int longSeconds) {
    return Duration.ofSeconds(Boolean.getBoolean("seawall.long") ? longSeconds : shortSeconds);
  }

  static void until(String what, Callable<Boolean> condition) {
    await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(40))
        .until(condition);
  }

  /** Repeats a check for as long as a fault is meant to last. */
  static void throughout(Duration time, Runnable check) {
    long end = System.nanoTime() + time.toNanos();
    do {
      check.run();
      LockSupport.parkNanos(20_000_000);
    } while (System.nanoTime() - end < 0);
  }

  static void cutOff(FaultProxy proxy) {
    proxy.refuse();
    proxy.cut();
  }

  <T extends AutoCloseable> T own(T resource) {
    return fleet.own(resource);
  }

  Seawall.Builder builder(String uri) {
    return Seawall.builder()
        .namespace(fleet.namespace)
        .redis(uri)
        .leaseTime(LEASE)
        .redisDeadline(Duration.ofSeconds(5))
        .guard(Guard.builder().maxWait(Duration.ofSeconds(30)).build());
  }

  /** A member that may not be ready yet. */
  Member start(Seawall.Builder builder, UnaryOperator<CacheBuilder<Long, String>> options) {
    Seawall node = own(builder.build());
    return new Member(
        node, options.apply(Fleet.rows(node).bulkLoader(rows::findAll)).build(rows::find));
  }

  Member join(String uri) {
    return join(builder(uri), options -> options);
  }

  Member join(Seawall.Builder builder, UnaryOperator<CacheBuilder<Long, String>> options) {
    Member member = start(builder, options);
    Fleet.ready(member.node());
    return member;
  }

  /** Sets a row to "new" through {@code update}. */
  Confirmation change(Member writer, long key) {
    return writer.cache().update(key, () -> rows.put(key, "new"));
  }

  /** Reads until every row is cached. */
  void fill(Member member) {
    until("every row is cached", () -> loadsToReadAll(member) == 0);
    Fleet.awaitFills(member.cache(), KEYS);
  }

  int loadsToReadAll(Member member) {
    int before = rows.loads();
    assertThat(member.cache().getAll(KEYS)).hasSameSizeAs(KEYS);
    return rows.loads() - before;
  }

  /** The key of the state of a namespace with one partition, which its entries' keys start with. */
  String stateKey(RedisServer redis) {
    return redis.list("KEYS", "sw:" + fleet.namespace + ":{*}").get(0);
  }

  String state(RedisServer redis, String field) {
    return String.valueOf(redis.call("HGET", stateKey(redis), field));
  }

  /** Runs a fault that ends the term, and waits until the members serve in a later one. */
  void recoverFrom(RedisServer redis, Runnable fault, Member... members) {
    String key = stateKey(redis);
    Object term = redis.call("HGET", key, "term");
    fault.run();
    until(
        "a new term is open",
        () ->
            !redis.info("persistence").get("loading").equals("1")
                && !Objects.equals(term, redis.call("HGET", key, "term"))
                && "0".equals(redis.call("HGET", key, "opens")));
    for (Member member : members) {
      awaitServing(member);
    }
  }

  /** Unlike {@code awaitReady}, this is not satisfied by a lease from before a fault. */
  void awaitServing(Member member) {
    until(
        "a write is confirmed",
        () -> member.cache().invalidate(-1L) == CONFIRMED && !member.node().stats().degraded());
  }

  @Override
  public void close() throws Exception {
    fleet.close();
  }
}
