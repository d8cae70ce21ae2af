package dev.seawall.bench.trial;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits that only a broken row sees the end of. */
public final class Patience {
  public static final Duration LIMIT = Duration.ofMinutes(1);

  private Patience() {}

  /** Asks every {@code interval}, and fails the row after the {@link #LIMIT}. */
  public static void until(String what, Duration interval, BooleanSupplier condition) {
    long end = System.nanoTime() + LIMIT.toNanos();
    while (!condition.getAsBoolean()) {
      Trial.check(System.nanoTime() - end < 0, "waited in vain until %s", what);
      Crowd.pause(interval);
    }
  }

  public static void until(String what, BooleanSupplier condition) {
    until(what, Duration.ofMillis(20), condition);
  }
}
