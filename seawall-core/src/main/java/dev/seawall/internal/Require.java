package dev.seawall.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Argument checks. Each returns its value, and ranges include both ends. */
public final class Require {
  private Require() {}

  /** Refuses a duration that is null or out of range. */
  public static Duration between(String option, Duration value, Duration min, Duration max) {
    if (present(option, value).compareTo(min) < 0 || value.compareTo(max) > 0) {
      throw outOfRange(option, text(value), text(min), text(max));
    }
    return value;
  }

  /** Refuses a number that is out of range. */
  public static long between(String option, long value, long min, long max) {
    if (value < min || value > max) {
      throw outOfRange(option, value, min, max);
    }
    return value;
  }

  /** Refuses a number that is out of range. */
  public static int between(String option, int value, int min, int max) {
    return (int) between(option, (long) value, min, max);
  }

  /** Refuses a number that is out of range, or NaN. */
  public static double between(String option, double value, double min, double max) {
    if (Double.isNaN(value) || value < min || value > max) {
      throw outOfRange(option, value, min, max);
    }
    return value;
  }

  /** Refuses null, with a {@link NullPointerException}. */
  public static <T> T present(String what, @Nullable T value) {
    if (value == null) {
      throw new NullPointerException(what + " must not be null");
    }
    return value;
  }

  /** Writes a duration for a message, in the largest unit that fits exactly: "250 ms", "2 h". */
  public static String text(Duration time) {
    long seconds = time.toSeconds();
    if (time.toNanosPart() != 0) {
      boolean millis = time.toNanosPart() % 1_000_000 == 0 && seconds > -3600 && seconds < 3600;
      return millis ? time.toMillis() + " ms" : time.toString();
    }
    if (seconds == 0 || seconds % 60 != 0) {
      return seconds + " s";
    }
    if (seconds % 3600 != 0) {
      return time.toMinutes() + " min";
    }
    return seconds % 86_400 != 0 ? time.toHours() + " h" : time.toDays() + " d";
  }

  private static IllegalArgumentException outOfRange(
      String option, Object value, Object min, Object max) {
    return new IllegalArgumentException(
        option + " must be between " + min + " and " + max + ", but was " + value);
  }
}
