package dev.seawall.bench.trial;

import java.time.Duration;

/** How long a run takes, and so how far its figures can be trusted. */
public enum Effort {
  /** A hundredth of the keys and hardly any warm-up: shows that a row works, and nothing more. */
  QUICK(1, 100, 0, 100),
  NORMAL(3, 500, 5_000, 1),
  LONG(5, 2_000, 30_000, 1);

  private final int rounds;
  private final int sliceMillis;
  private final int warmUpMillis;
  private final int divisor;

  Effort(int rounds, int sliceMillis, int warmUpMillis, int divisor) {
    this.rounds = rounds;
    this.sliceMillis = sliceMillis;
    this.warmUpMillis = warmUpMillis;
    this.divisor = divisor;
  }

  public int rounds() {
    return rounds;
  }

  /** How long one speed is measured in one round. */
  public Duration slice() {
    return Duration.ofMillis(sliceMillis);
  }

  /** When warm-up gives up waiting for the JIT compiler to fall quiet. */
  public Duration warmUpLimit() {
    return Duration.ofMillis(warmUpMillis);
  }

  /** How many keys or tries stand in for {@code fullCount}. */
  public int scaled(int fullCount) {
    return Math.max(1, fullCount / divisor);
  }
}
