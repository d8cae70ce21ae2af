package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Setup;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Patience;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import dev.seawall.testkit.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A node writes and evicts a key while its network drops every packet, for longer than any
 * contender's client keeps a command. Then the network comes back.
 */
final class CutOff implements Trial {
  private static final long KEY = 0;
  private static final long PROBE = 1;

  private final MemoryDatabase database = new MemoryDatabase(Long.MAX_VALUE);
  private final List<Contender> nodes = new ArrayList<>();
  private final FaultProxy network;
  private final Contender writer;
  private final Duration time;
  private final Duration grace;

  CutOff(Stage stage) {
    time = Duration.ofMillis(stage.effort().scaled(70_000));
    grace = stage.effort().slice().multipliedBy(4);
    network = FaultProxy.to(stage.redis());
    stage.onClose(network::close);
    Setup setup = stage.setup(database);
    writer = stage.node(setup.withRedisUri(network.uri()));
    nodes.add(writer);
    while (nodes.size() < 4) {
      nodes.add(stage.node(setup));
    }
  }

  @Override
  public List<Figure> round() {
    nodes.forEach(node -> node.get(KEY));
    Crowd.pause(grace);
    network.blackHole();
    long version = database.write(KEY);
    CompletableFuture<Void> eviction = Crowd.spawn(() -> tryToEvict(KEY));
    Crowd.pause(time);
    check(
        nodesBelow(KEY, version, nodes.subList(1, 4)) == 3,
        "the other nodes lost the old value while the writer was cut off: is the machine busy?");
    network.heal();
    eviction.join();
    Patience.until("the writer's evictions reach the others again", this::isReconnected);
    Crowd.pause(grace);
    return List.of(
        Figure.lower(
            "nodes of 4 that serve the old value afterwards",
            (double) nodesBelow(KEY, version, nodes)));
  }

  private boolean isReconnected() {
    Contender other = nodes.get(1);
    other.get(PROBE);
    Crowd.pause(grace.dividedBy(10));
    long version = database.write(PROBE);
    boolean evicted = tryToEvict(PROBE);
    Crowd.pause(grace.dividedBy(10));
    return evicted && nodesBelow(PROBE, version, List.of(other)) == 0;
  }

  private boolean tryToEvict(long key) {
    try {
      writer.invalidate(key);
      return true;
    } catch (RuntimeException unreachable) {
      return false;
    }
  }

  private static long nodesBelow(long key, long version, List<Contender> asked) {
    return asked.stream().filter(node -> requireNonNull(node.get(key)).version() < version).count();
  }
}
