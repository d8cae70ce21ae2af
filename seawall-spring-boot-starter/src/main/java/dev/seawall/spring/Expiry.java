package dev.seawall.spring;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/**
 * How long a cache's values live.
 *
 * @param fixed null if each key and value has its own
 */
record Expiry(
    BiFunction<Object, Object, Duration> ttl, @Nullable Duration fixed, boolean cachesNull) {
  static final Duration DEFAULT_TTL = Duration.ofMinutes(10);

  /** What Spring's "no expiry" becomes. The entries of a cleared cache go only when they expire. */
  private static final Duration LONGEST_UNASKED = Duration.ofDays(7);

  private static final Duration ABSENT_TTL = Duration.ofSeconds(30);

  static Expiry after(Duration ttl, boolean cachesNull) {
    Duration bounded = bounded(ttl);
    return new Expiry((key, value) -> bounded, bounded, cachesNull);
  }

  static Expiry by(BiFunction<Object, Object, Duration> ttl, boolean cachesNull) {
    return new Expiry((key, value) -> bounded(ttl.apply(key, value)), null, cachesNull);
  }

  private static Duration bounded(@Nullable Duration ttl) {
    return ttl == null || ttl.isZero() || ttl.isNegative() ? LONGEST_UNASKED : ttl;
  }

  Duration absentTtl() {
    if (!cachesNull) {
      return Duration.ZERO;
    }
    return fixed != null && fixed.compareTo(ABSENT_TTL) < 0 ? fixed : ABSENT_TTL;
  }

  @Override
  public String toString() {
    return fixed == null ? "as its TtlFunction says" : text(fixed);
  }

  /** As a property would give it, in the largest unit that is exact. */
  static String text(Duration time) {
    ChronoUnit unit =
        Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)
            .filter(one -> time.toMillis() % one.getDuration().toMillis() == 0)
            .findFirst()
            .orElse(ChronoUnit.MILLIS);
    return DurationStyle.SIMPLE.print(time, unit);
  }
}
