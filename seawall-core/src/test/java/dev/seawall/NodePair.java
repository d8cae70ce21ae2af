package dev.seawall;

import static java.time.Duration.ofSeconds;

import dev.seawall.testkit.RedisServer;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Two nodes on a Redis of their own, patient enough for a busy machine. Tests can share them. */
final class NodePair implements AutoCloseable {
  final Fleet fleet = new Fleet();
  final RedisServer redis = fleet.own(RedisServer.start());
  final Seawall a;
  final Seawall b;

  NodePair() {
    this(Guard.builder().maxWait(ofSeconds(20)));
  }

  NodePair(Guard.Builder guard) {
    a = node(redis.uri(), guard);
    b = node(redis.uri(), guard);
  }

  Seawall node(String uri, Guard.Builder guard) {
    return fleet.node(
        uri,
        builder ->
            builder.guard(guard.build()).leaseTime(ofSeconds(3)).redisDeadline(ofSeconds(10)));
  }

  /** The cache of that name on each of the two nodes. */
  List<Cache<Long, String>> caches(
      String name, Rows rows, UnaryOperator<CacheBuilder<Long, String>> settings) {
    return Stream.of(a, b)
        .map(node -> settings.apply(node.cache(name, Long.class, String.class)).build(rows::find))
        .toList();
  }

  /** The keys in Redis of the cache of that name. */
  List<String> entries(String name) {
    return redis.list("KEYS", "*" + name + ":*");
  }

  @Override
  public void close() throws Exception {
    fleet.close();
  }
}
