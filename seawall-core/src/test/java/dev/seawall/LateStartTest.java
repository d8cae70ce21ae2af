package dev.seawall;

import static dev.seawall.Confirmation.PENDING;
import static dev.seawall.Drill.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Drill.Member;
import dev.seawall.testkit.RedisCluster;
import dev.seawall.testkit.RedisDeployment;
import dev.seawall.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class LateStartTest {
  @AutoClose final Drill drill = new Drill();

  @Test
  void nodeStartsWhileRedisIsDownAndDeliversItsWritesWhenItJoins() {
    startDuringAnOutageOf(drill.own(RedisServer.start()), 1);
  }

  @Test
  void nodeStartsWhileAWholeClusterIsDown() {
    startDuringAnOutageOf(drill.own(RedisCluster.start()), 32);
  }

  private void startDuringAnOutageOf(RedisDeployment redis, int partitions) {
    Member early = drill.join(redis.uri());
    drill.fill(early);
    redis.servers().forEach(RedisServer::stop);

    Member late = drill.start(drill.builder(redis.uri()), options -> options);
    List<Long> changed = Drill.KEYS.subList(0, 100);
    assertThat(late.node().stats().degraded()).isTrue();
    assertThat(late.cache().get(1L)).isEqualTo("old");
    changed.forEach(key -> assertThat(drill.change(late, key)).isEqualTo(PENDING));
    assertThat(late.node().stats().pendingKeys()).isEqualTo(changed.size());
    assertThat(late.cache().get(1L)).isEqualTo("new");

    redis.servers().forEach(RedisServer::restart);

    late.readsOnly(1, "new");
    Fleet.ready(late.node());
    assertThat(late.node().stats().partitions()).isEqualTo(partitions);
    drill.fill(early);
    until(
        "the early node has the changes",
        () -> !early.cache().getAll(changed).containsValue("old"));
    assertThat(late.cache().getAll(changed).values()).containsOnly("new");
  }
}
