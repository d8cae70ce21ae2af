package dev.seawall;

import dev.seawall.internal.Require;
import dev.seawall.internal.guard.Gate;
import dev.seawall.spi.LoadLimit;

/** Opens a gate's limit to integrations. */
record GateLimit(Gate gate) implements LoadLimit {
  @Override
  public int get() {
    return gate.maxConcurrentLoads();
  }

  @Override
  public void set(int loads) {
    gate.maxConcurrentLoads(Require.between("maxConcurrentLoads", loads, 1, Integer.MAX_VALUE));
  }

  @Override
  public int configured() {
    return gate.configured().maxConcurrentLoads();
  }

  @Override
  public boolean acrossFleet() {
    return gate.configured().acrossFleet();
  }
}
