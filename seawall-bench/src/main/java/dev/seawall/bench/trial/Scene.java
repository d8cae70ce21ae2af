package dev.seawall.bench.trial;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The conditions in which a row is measured.
 *
 * @param trace the file of keys to replay; null for the synthetic workload
 */
public record Scene(Variation variation, @Nullable Path trace) {
  public static final Scene BASE = new Scene(Variation.BASE, null);

  public boolean isBase() {
    return variation == Variation.BASE;
  }

  public String label() {
    return trace == null ? variation.label() : String.valueOf(trace.getFileName());
  }
}
