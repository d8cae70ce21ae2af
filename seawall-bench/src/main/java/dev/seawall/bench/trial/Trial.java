package dev.seawall.bench.trial;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;

/** One row for one contender. Its constructor sets it up, untimed. */
public interface Trial {
  /** Measures once. The first rounds of a repeated row are its warm-up, and are thrown away. */
  List<Figure> round() throws Exception;

  /** Runs the code that {@link #round} measures, to get it compiled. */
  default void warmUp() throws Exception {
    round();
  }

  /** Fails the row if it did not measure what it claims to. */
  @FormatMethod
  static void check(boolean holds, String format, Object... arguments) {
    if (!holds) {
      throw new IllegalStateException("Not a valid measurement: " + format.formatted(arguments));
    }
  }
}
