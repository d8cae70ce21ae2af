package dev.seawall.bench.trial;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.HdrHistogram.Histogram;

/** How long operations took under a paced load, corrected for coordinated omission. */
public final class Latency {
  private final Histogram nanos = new Histogram(3);

  private Latency() {}

  /**
   * Starts operations 0 to {@code count - 1} on this thread, one every {@code interval}. One that
   * had to wait for the one before is timed from when it was due. One that did not is timed from
   * when it began, since a sleep overruns by about as long as a round trip on loopback takes.
   */
  public static Latency paced(int count, Duration interval, LongConsumer operation) {
    Latency latency = new Latency();
    long first = System.nanoTime();
    for (int i = 0; i < count; i++) {
      long start = first + i * interval.toNanos();
      long early = start - System.nanoTime();
      if (early > 0) {
        Crowd.pause(Duration.ofNanos(early));
        start = System.nanoTime();
      }
      operation.accept(i);
      latency.nanos.recordValue(System.nanoTime() - start);
    }
    return latency;
  }

  /** The time, in microseconds, within which {@code percent} of the operations ended. */
  public double micros(double percent) {
    return nanos.getValueAtPercentile(percent) / 1e3;
  }
}
