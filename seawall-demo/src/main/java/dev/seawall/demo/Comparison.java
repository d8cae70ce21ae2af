package dev.seawall.demo;

import dev.seawall.testkit.Workload;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The same workload through both sides, one after the other, each from a cold cache. */
record Comparison(Outcome seawall, Outcome cacheAside) {
  private static final int NODES = 4;

  /** With no Redis there is one node, as nothing could keep several in step. */
  static Comparison run(Workload workload, @Nullable String redisUri) throws SQLException {
    int nodes = redisUri == null ? 1 : NODES;
    String name = "shop-" + UUID.randomUUID().toString().substring(0, 8);
    Function<Shop, Node> byHand =
        redisUri == null ? MapCacheAside::new : shop -> new RedisCacheAside(shop, name, redisUri);
    return new Comparison(
        Replay.run(workload, nodes, shop -> new SeawallNode(shop, name, redisUri)),
        Replay.run(workload, nodes, byHand));
  }

  /** What Seawall did wrong, if anything. A cache that stores nothing is never stale. */
  Optional<String> fault() {
    if (seawall.staleReads() > 0) {
      return Optional.of("%,d stale reads".formatted(seawall.staleReads()));
    }
    if (seawall.hitRatio() < cacheAside.hitRatio() / 2) {
      return Optional.of("a hit ratio below half of cache-aside's");
    }
    return Optional.empty();
  }

  String toTable() {
    return "%-20s%14s%14s%n".formatted("", "Seawall", "cache-aside")
        + line("reads a second", "%,14.0f", side -> side.reads() / side.seconds())
        + line("database queries", "%,14d", Outcome::queries)
        + line("local hits", "%,14d", Outcome::localHits)
        + line("Redis hits", "%,14d", Outcome::redisHits)
        + line("hit ratio", "%13.1f%%", side -> 100 * side.hitRatio())
        + line("stale reads", "%,14d", Outcome::staleReads);
  }

  private String line(String name, String format, Function<Outcome, Number> figure) {
    return ("%-20s" + format + format + "%n")
        .formatted(name, figure.apply(seawall), figure.apply(cacheAside));
  }
}
