package dev.seawall.demo.replay;

import dev.seawall.demo.stage.Redis;
import dev.seawall.demo.stage.Stage;
import dev.seawall.testkit.Workload;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** The same workload through both sides, one after the other, each from a cold cache. */
record Comparison(Outcome seawall, Outcome cacheAside) {
  static final int NODES = 4;

  private static final Duration REDIS_TIMEOUT = Duration.ofSeconds(10);

  static Comparison run(Stage stage, Workload workload) {
    int nodes = stage.nodes(NODES);
    Redis redis = stage.redis();
    String name = redis.newNamespace();
    return new Comparison(
        Replay.run(
            stage, workload, nodes, products -> new SeawallNode(products, name, redis.uri())),
        Replay.run(
            stage,
            workload,
            nodes,
            products -> new CacheAsideNode(products, redis.store(name, REDIS_TIMEOUT))));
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
