package dev.seawall.demo.stage;

import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The wish to end early. Work looks at it and unwinds by itself, since an interrupt would also
 * break the calls that clean up.
 */
public final class Stop {
  private volatile boolean requested;

  public void request() {
    requested = true;
  }

  public boolean isRequested() {
    return requested;
  }

  /** Throws {@link CancellationException} once the stop is requested. */
  public void check() {
    if (requested) {
      throw new CancellationException();
    }
  }

  /** Waits for a condition, for a minute at most. */
  public void waitUntil(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      check();
      if (System.nanoTime() - start > TimeUnit.MINUTES.toNanos(1)) {
        throw new IllegalStateException("Waited a minute in vain until " + what);
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }
}
