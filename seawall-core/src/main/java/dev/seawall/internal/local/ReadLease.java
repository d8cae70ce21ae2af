package dev.seawall.internal.local;

/**
 * The stretch of the monotonic clock during which a node may trust what it holds. One thread
 * changes it; any thread may ask.
 *
 * <p>It has a start as well as an end, so that a reader can note the time, look a key up, and only
 * then learn from the entry which lease to ask: a lease that had lapsed at that time and was
 * renewed during the look-up does not cover it.
 */
public final class ReadLease {
  private volatile long from;
  private volatile long until;

  /** A lease that covers nothing yet. */
  public ReadLease(long now) {
    from = now;
    until = now;
  }

  public boolean covers(long time) {
    // The end is read first and written last, so a new end is never paired with an old start.
    return time - until < 0 && time - from >= 0;
  }

  /** Call only after applying every change that the renewal brought. */
  public void extend(long now, long end) {
    if (now - until >= 0) {
      from = now;
    }
    if (end - until > 0) {
      until = end;
    }
  }

  public void revoke(long now) {
    if (now - until < 0) {
      until = now;
    }
  }

  public long until() {
    return until;
  }
}
