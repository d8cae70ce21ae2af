package dev.seawall.internal.coherence;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.seawall.internal.local.ReadLease;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** The only node: with no Redis there is nobody to hear from, so its read lease never ends. */
public final class SoloNode implements Node {
  private final LongSupplier clock;
  private final ReadLease lease;
  private final Recent recent;
  private final Map<String, SoloTier> tiers = new ConcurrentHashMap<>();

  public SoloNode(LongSupplier clock) {
    this.clock = clock;
    long now = clock.getAsLong();
    recent = new Recent(now - 1);
    lease = new ReadLease(now);
    lease.extend(now, now + Long.MAX_VALUE / 2);
  }

  @Override
  public SharedTier tier(CacheTerms terms) {
    return new SoloTier(this, terms, clock);
  }

  void register(String name, SoloTier tier) {
    tiers.put(name, tier);
  }

  @Override
  public CompletableFuture<Receipt> change(List<Change> changes, boolean awaitNodes) {
    boolean held = true;
    for (Change change : changes) {
      long now = clock.getAsLong();
      synchronized (recent) {
        // The commit may land at any time until the mark runs out.
        long settled = now + MILLISECONDS.toNanos(change.lingerMillis());
        recent.changed(change.cache(), change.key(), change.mark(), settled);
      }
      SoloTier tier = tiers.get(change.cache());
      held &= tier == null || tier.apply(change, now);
    }
    return CompletableFuture.completedFuture(new Receipt(true, held));
  }

  boolean vouchesFor(CacheTerms terms, byte[] key, Snapshot snapshot) {
    synchronized (recent) {
      return recent.vouchesFor(terms, key, snapshot);
    }
  }

  @Override
  public boolean isCold() {
    return false;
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
