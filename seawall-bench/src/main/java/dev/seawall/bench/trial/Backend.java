package dev.seawall.bench.trial;

import dev.seawall.testkit.RedisCluster;
import dev.seawall.testkit.RedisDeployment;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One contender's Redis in one scene, with the cache that has been filled in it. The speed rows of
 * a scene share it, so that a Cluster is formed and a million keys are stored only once.
 */
public final class Backend implements AutoCloseable {
  private static final Duration DELAY = Duration.ofMillis(1);

  final Scene scene;
  final RedisDeployment redis;
  @Nullable Stock stock;
  private int caches;

  public Backend(Scene scene) {
    this.scene = scene;
    redis =
        switch (scene.variation()) {
          case CLUSTER -> RedisCluster.start();
          case DELAY -> distantServer();
          default -> RedisServer.start();
        };
  }

  /** The proxy stamps each chunk as it arrives, so traffic is late but not throttled. */
  private static RedisServer distantServer() {
    RedisServer server = RedisServer.start(RedisServer.BEHIND_PROXY);
    server.proxy().delayReplies(DELAY);
    return server;
  }

  String newCacheName() {
    return "bench" + caches++;
  }

  @Override
  public void close() {
    redis.close();
  }
}
