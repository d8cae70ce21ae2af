package dev.seawall;

import static dev.seawall.Drill.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.testkit.NodeProcess;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class PileUpTest {
  @AutoClose final Drill drill = new Drill();

  @Test
  void smallHeapOutlastsAnOutageAndItsEndBringsNoBurstOfLoads() {
    RedisServer redis = drill.own(RedisServer.start());
    NodeProcess node =
        drill.own(
            NodeProcess.start(
                List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError"), PileUpNode.class, redis.uri()));
    until("the node serves hits", () -> ask(node, "hits") > 0);

    redis.kill();
    long keys = ask(node, "keys");
    List<Long> megabytes = new ArrayList<>();
    Duration outage = Drill.lasting(3, 60);
    Runnable bounded = () -> assertThat(ask(node, "pending")).isLessThanOrEqualTo(100_000);
    for (int i = 0; i < 6; i++) {
      Drill.throughout(outage.dividedBy(6), bounded);
      megabytes.add(ask(node, "heap") >> 20);
    }
    until("more keys were written than the queue holds", () -> ask(node, "keys") > keys + 120_000);
    bounded.run();
    long written = ask(node, "keys") - keys;
    long hits = ask(node, "hits");
    redis.restart();
    until("hits are back", () -> ask(node, "hits") > hits + 1000);

    System.out.printf(
        "Redis down for %d s, %d keys: heap in MB %s, at most %d loads at once%n",
        outage.toSeconds(), written, megabytes, ask(node, "peak"));
    assertThat(ask(node, "peak")).isLessThanOrEqualTo(PileUpNode.LIMIT);
  }

  private static long ask(NodeProcess node, String figure) {
    return Long.parseLong(node.ask(figure));
  }
}
