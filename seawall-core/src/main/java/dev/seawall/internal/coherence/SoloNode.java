package dev.seawall.internal.coherence;

import dev.seawall.internal.local.ReadLease;
import java.util.function.LongSupplier;

/** The only node: with no Redis there is nobody to hear from, so its read lease never ends. */
public final class SoloNode implements Node {
  private final LongSupplier clock;
  private final ReadLease lease;

  public SoloNode(LongSupplier clock) {
    this.clock = clock;
    long now = clock.getAsLong();
    lease = new ReadLease(now);
    lease.extend(now, now + Long.MAX_VALUE / 2);
  }

  @Override
  public SharedTier tier(CacheTerms terms) {
    return new SoloTier(clock, lease);
  }

  @Override
  public ReadLease wholeLease() {
    return lease;
  }

  @Override
  public boolean isReady() {
    return lease.covers(clock.getAsLong());
  }

  @Override
  public int members() {
    return 1;
  }

  @Override
  public Status status() {
    return new Status(1, isReady() ? 1 : 0, 1, 0);
  }

  @Override
  public void close() {
    lease.revoke(clock.getAsLong());
  }
}
