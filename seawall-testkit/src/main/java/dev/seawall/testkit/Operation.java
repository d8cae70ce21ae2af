package dev.seawall.testkit;

/**
 * One read or write of a key. Times are from {@link System#nanoTime}, which all JVMs on one Linux
 * or macOS machine share.
 *
 * @param version what a read saw or a write stored. Versions rise per key in the order of the
 *     commits, and 0 is the state before the first write.
 */
public record Operation(Kind kind, long key, long version, long start, long end) {
  /** What an operation did, and what it promises. */
  public enum Kind {
    READ,
    /** A write that may commit. It makes the version legal to see, and promises nothing. */
    ATTEMPT,
    CONFIRMED_UPDATE,
    PENDING_UPDATE,
    /** A commit followed by an invalidation that was confirmed. */
    CONFIRMED_INVALIDATE,
    PENDING_INVALIDATE;

    boolean isConfirmed() {
      return this == CONFIRMED_UPDATE || this == CONFIRMED_INVALIDATE;
    }
  }
}
