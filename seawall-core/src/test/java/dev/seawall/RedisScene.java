package dev.seawall;

import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.Hold;
import dev.seawall.testkit.RedisDeployment;
import dev.seawall.testkit.RedisServer;
import org.junit.jupiter.api.parallel.Execution;

/** A {@link Scene} with a Redis of its own, which the test may break or count the commands of. */
@Execution(CONCURRENT)
abstract class RedisScene extends Scene {
  final RedisServer redis = fleet.own(RedisServer.start());

  @Override
  RedisDeployment redis() {
    return redis;
  }

  FaultProxy proxy() {
    return fleet.own(FaultProxy.to(redis));
  }

  Seawall node(FaultProxy proxy) throws Exception {
    return node(proxy.uri(), node -> node);
  }

  /** The key of the one partition's state. */
  String state() {
    return redis.list("KEYS", prefix() + "{*}").get(0);
  }

  /** The key in Redis of a row's entry. */
  String entryOf(long id) {
    return state() + ":rows:" + id;
  }

  /** Keeps everything from a node, until the hold is released. */
  Hold deafen(FaultProxy proxy) {
    return fleet.own(proxy.holdReplies());
  }
}
