package dev.seawall.micrometer;

import io.micrometer.core.instrument.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Shares one snapshot among the meters of a scrape. Micrometer does not say when a scrape begins,
 * but it reads each meter once, so a meter's second reading begins the next.
 */
final class Snapshots<S> {
  /** For meters that are read one at a time. */
  static final Duration MAX_AGE = Duration.ofMillis(250);

  private final Supplier<S> source;
  private final Clock clock;
  private final Set<Object> served = new HashSet<>();
  private @Nullable S latest;
  private long takenAt;

  Snapshots(Supplier<S> source, Clock clock) {
    this.source = source;
    this.clock = clock;
  }

  /** Returns the readings of one more meter. */
  DoubleSupplier meter(ToDoubleFunction<S> figure) {
    var meter = new Object();
    return () -> figure.applyAsDouble(snapshotFor(meter));
  }

  private synchronized S snapshotFor(Object meter) {
    long now = clock.monotonicTime();
    if (latest == null || served.contains(meter) || now - takenAt > MAX_AGE.toNanos()) {
      latest = source.get();
      takenAt = now;
      served.clear();
    }
    served.add(meter);
    return latest;
  }
}
