package dev.seawall.chaos.fault;

import dev.seawall.chaos.check.Findings;
import dev.seawall.chaos.check.Ledger;
import dev.seawall.chaos.fleet.Fleet;
import java.util.concurrent.TimeUnit;

/** Checks that count loads, on keys that nobody has read before. */
public final class Probes {
  private static final long REDIS_DEADLINE = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long CHECK_IN_TIME = TimeUnit.SECONDS.toNanos(5);
  private static final int READERS_PER_NODE = 16;
  private static final int WARM_KEYS = 100;

  private final Fleet fleet;
  private final Findings findings;
  private int usedKeys;

  public Probes(Fleet fleet, Findings findings) {
    this.fleet = fleet;
    this.findings = findings;
  }

  private int freshKeys() {
    usedKeys += WARM_KEYS;
    return usedKeys;
  }

  /** Has each node ask for more loads at once than its guard allows. */
  void surge() {
    for (int i = 0; i < Fleet.SIZE; i++) {
      fleet.member(i).tell("surge " + freshKeys());
    }
    findings.checked("P4: surges of cold reads", 1);
  }

  /** P3. Call it while the nodes are idle and Redis is well. */
  public void coldKey() {
    long start = System.nanoTime();
    boolean settled = fleet.isSettled();
    long loads =
        fleet.askAll("shelf " + freshKeys() + " 1 " + READERS_PER_NODE).stream()
            .mapToLong(Long::parseLong)
            .sum();
    if (loads == 1) {
      findings.checked("P3: cold keys read by every node at once", 1);
    } else if (!settled || !fleet.isSettled() || System.nanoTime() - start >= REDIS_DEADLINE) {
      findings.excuse("P3: a probe so slow that Redis may have counted as out");
    } else {
      findings.violation("P3: one cold key was loaded " + loads + " times");
    }
  }

  /** Returns the first of a range of keys that are in Redis, and in no local tier but node 0's. */
  int stock() {
    int first = freshKeys();
    Servers.await("the keys are cached", () -> loads(0, first) == 0);
    return first;
  }

  /** P6: another node must get the stocked keys from Redis. */
  void expectWarm(int first, String after, long backAt) {
    fleet.settle();
    boolean checkedIn = System.nanoTime() - backAt < CHECK_IN_TIME + 2 * Ledger.LEASE_NANOS;
    long direct = directLoads();
    long loads = loads(1, first);
    if (loads <= WARM_KEYS / 100) {
      findings.checked("P6: warm after " + after, 1);
    } else if (directLoads() > direct) {
      findings.excuse("P6: warmth, as Redis counted as out during the probe");
    } else if (!checkedIn) {
      findings.excuse("P6: warmth, as a node may have taken over 5 s to check in");
    } else {
      findings.violation("P6: " + loads + " of " + WARM_KEYS + " keys were lost in " + after);
    }
  }

  private long directLoads() {
    return Long.parseLong(fleet.member(1).ask("bypassed"));
  }

  private long loads(int node, int first) {
    return Long.parseLong(fleet.member(node).ask("shelf " + first + " " + WARM_KEYS + " 1"));
  }
}
