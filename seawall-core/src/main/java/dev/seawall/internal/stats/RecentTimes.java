package dev.seawall.internal.stats;

import dev.seawall.internal.Require;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** Percentiles of the last 1,024 times. Thread-safe. */
public final class RecentTimes {
  private static final int SIZE = 1024;

  /** Holds complements, which are negative, so that zero can mean a slot not yet written. */
  private final AtomicLongArray ring = new AtomicLongArray(SIZE);

  private final AtomicInteger next = new AtomicInteger();

  /** Adds a time in place of the oldest. A negative one counts as zero. */
  public void record(long nanos) {
    ring.lazySet(next.getAndIncrement() & (SIZE - 1), ~Math.max(0, nanos));
  }

  /**
   * The shortest recorded time that the share {@code p} of them do not exceed; zero if none.
   *
   * @param p from 0 to 1, so 0.5 for the median
   */
  public Duration percentile(double p) {
    Require.between("percentile", p, 0, 1);
    long[] times =
        IntStream.range(0, SIZE)
            .mapToLong(i -> ~ring.get(i))
            .filter(t -> t >= 0)
            .sorted()
            .toArray();
    int rank = Math.max(1, (int) Math.ceil(p * times.length));
    return times.length == 0 ? Duration.ZERO : Duration.ofNanos(times[rank - 1]);
  }
}
