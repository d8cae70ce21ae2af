package dev.seawall.testkit;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A read that broke a promise.
 *
 * @param witness the operation that ended before the read began and shows it wrong; null for a
 *     version that was never written
 */
public record Violation(Kind kind, Operation read, @Nullable Operation witness) {
  /** The promise that was broken. */
  public enum Kind {
    /** The read saw a version older than a write that had been confirmed. */
    STALE_READ,
    /** The read saw a version that no write had begun to store. */
    UNWRITTEN_VERSION,
    /** The read saw a version older than an earlier read had seen. */
    INVERSION
  }

  @Override
  public String toString() {
    String seen = kind + ": a read of key " + read.key() + " saw version " + read.version();
    return witness == null
        ? seen
        : String.format(
            Locale.ROOT,
            "%s, %.3f ms after a %s of version %d",
            seen,
            (read.start() - witness.end()) / 1e6,
            witness.kind(),
            witness.version());
  }
}
