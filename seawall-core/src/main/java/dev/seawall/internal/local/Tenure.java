package dev.seawall.internal.local;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What one cache's entries and flights of one partition are held under. Ending it drops them all at
 * once, however many there are.
 */
public final class Tenure {
  private final ReadLease lease;

  /** Shared with the tenures that follow, for as long as nothing is known to have changed. */
  private final AtomicBoolean voided;

  private volatile long goodUntil;
  private volatile boolean ended;

  public Tenure(ReadLease lease) {
    this(lease, new AtomicBoolean());
  }

  private Tenure(ReadLease lease, AtomicBoolean voided) {
    this.lease = lease;
    this.voided = voided;
  }

  /** Whether what is held under it may answer a read that had started by {@code time}. */
  public boolean trustedAt(long time) {
    return lease.covers(time) && !ended;
  }

  /** Ends it for a new term, after which its values may still serve as stale copies. */
  public Tenure lapse(long now) {
    goodUntil = lastTrusted(now);
    ended = true;
    return new Tenure(lease, voided);
  }

  /** Ends it because any of its values may have changed. */
  public Tenure annul() {
    voided.set(true);
    ended = true;
    return new Tenure(lease);
  }

  boolean isEnded() {
    return ended;
  }

  boolean isVoided() {
    return voided.get();
  }

  /** The last moment, up to {@code limit}, at which it was trusted. */
  long lastTrusted(long limit) {
    long end = ended ? goodUntil : lease.until();
    return end - limit < 0 ? end : limit;
  }
}
