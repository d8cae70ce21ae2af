package dev.seawall;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Time that passes only when a test says so, for nodes without Redis. */
final class ManualClock {
  private final AtomicLong nanos = new AtomicLong(System.nanoTime());

  Seawall node(Fleet fleet) {
    return node(fleet, Guard.builder());
  }

  Seawall node(Fleet fleet, Guard.Builder guard) {
    return fleet.node(null, builder -> builder.clock(nanos::get).guard(guard.build()));
  }

  void advance(Duration time) {
    nanos.addAndGet(time.toNanos());
  }
}
