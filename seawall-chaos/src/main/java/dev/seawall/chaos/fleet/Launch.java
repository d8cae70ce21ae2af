package dev.seawall.chaos.fleet;

import dev.seawall.chaos.node.NodeProgram;
import dev.seawall.testkit.NodeProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * How to start the nodes of one fleet.
 *
 * @param cacheAside whether they use hand-written cache-aside in place of Seawall
 * @param folder where their histories go
 */
public record Launch(
    boolean cacheAside,
    String redisUri,
    String jdbcUrl,
    Path folder,
    long seed,
    List<String> jvmOptions) {
  /** What every node's name starts with. */
  public static final String ANY_NODE = "chaos-node-";

  /** Every other Seawall node has a bulk loader, so that both ways to load are at work. */
  NodeProcess start(int index, String table, long origin) {
    List<String> options = new ArrayList<>(jvmOptions);
    options.add("-XX:+UseSerialGC");
    options.add("-Djava.util.logging.SimpleFormatter.format=%1$tT.%1$tL %5$s%6$s%n");
    return NodeProcess.start(
        options,
        NodeProgram.class,
        cacheAside ? "aside" : index % 2 == 0 ? "plain" : "bulk",
        // Redis takes any password here, and the fault proxy tells the nodes apart by it.
        redisUri.replace("://", "://default:" + ANY_NODE + index + "@"),
        jdbcUrl,
        table,
        "" + origin,
        "" + (seed + index));
  }
}
