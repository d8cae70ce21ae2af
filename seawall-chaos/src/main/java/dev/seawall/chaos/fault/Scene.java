package dev.seawall.chaos.fault;

import dev.seawall.chaos.check.Findings;
import dev.seawall.chaos.check.Ledger;
import dev.seawall.chaos.fleet.Fleet;
import dev.seawall.chaos.node.Pause;
import dev.seawall.testkit.RedisServer;
import java.util.List;
import java.util.Random;

/**
 * All that one fault acts on. Its {@code random} is its own, so timing cannot shift later faults.
 */
public record Scene(
    Random random, Fleet fleet, Servers servers, Ledger ledger, Findings findings, Probes probes) {
  /** Lets a fault last from half a lease time to long enough for a failover, under a surge. */
  void endure() {
    int millis = random.nextInt(500, 4_000);
    Pause.millis(millis / 2);
    probes.surge();
    Pause.millis(millis / 2);
  }

  int anyNode() {
    return random.nextInt(Fleet.SIZE);
  }

  /** One of the primaries that hold a partition. */
  RedisServer anyPrimary() {
    List<RedisServer> primaries =
        servers.deployment.primaries().stream()
            .filter(server -> !Servers.states(server).isEmpty())
            .toList();
    return primaries.get(random.nextInt(primaries.size()));
  }

  /** Runs a step after which {@code old} may find itself replaced, and waits for the outcome. */
  void contest(RedisServer old, Runnable step) {
    long from = System.nanoTime();
    step.run();
    servers.awaitHealthy();
    if (!old.isPrimary()) {
      ledger.twoPrimaries(from, System.nanoTime());
    }
  }
}
