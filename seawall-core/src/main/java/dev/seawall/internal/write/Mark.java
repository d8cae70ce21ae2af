package dev.seawall.internal.write;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.seawall.internal.coherence.Change;
import dev.seawall.internal.coherence.Receipt;
import dev.seawall.internal.coherence.SharedTier;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;

/** The marks of one running write, which keep every node from caching its keys. */
final class Mark {
  private static final long HOLD_MILLIS = 10_000;
  private static final long RENEW_EVERY = MILLISECONDS.toNanos(HOLD_MILLIS / 4);

  private final long id = ThreadLocalRandom.current().nextLong() | 1;
  private final SharedTier shared;
  private final WriteOptions options;
  private final List<byte[]> keys;

  /** Held while queueing, so that no renewal can follow the release. */
  private final ReentrantLock lock = new ReentrantLock();

  /** Whether the marks were confirmed, and every renewal so far has found them still there. */
  private CompletableFuture<Boolean> unbroken = CompletableFuture.completedFuture(false);

  private boolean open;
  private volatile long renewedAt;

  Mark(SharedTier shared, WriteOptions options, List<byte[]> keys, long now) {
    this.shared = shared;
    this.options = options;
    this.keys = keys;
    renewedAt = now;
  }

  /** Returns whether no node can serve the keys from a cache any more. */
  boolean set() {
    CompletableFuture<Boolean> confirmed;
    lock.lock();
    try {
      open = true;
      confirmed = send(HOLD_MILLIS, 0, options.awaitNodes()).thenApply(Receipt::confirmed);
      unbroken = confirmed;
    } finally {
      lock.unlock();
    }
    return confirmed.join();
  }

  boolean isDue(long now) {
    return now - renewedAt >= RENEW_EVERY;
  }

  /** Marks again, which also restores marks that Redis has lost or never got. */
  void renew(long now) {
    lock.lock();
    try {
      renewedAt = now;
      if (open) {
        unbroken =
            unbroken.thenCombine(
                send(HOLD_MILLIS, 0, false), (before, renewal) -> before && renewal.marksHeld());
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Invalidates the keys and removes the marks, or leaves them for their full time if the write's
   * outcome is unknown. Nobody has to be waited for if the marks were there all along, since then
   * no node has a value or a flight from before the commit.
   *
   * @return whether the write is confirmed
   */
  boolean release(boolean outcomeKnown) {
    long linger = Math.max(options.replicaLagMillis(), outcomeKnown ? 0 : HOLD_MILLIS);
    CompletableFuture<Receipt> released;
    CompletableFuture<Boolean> held;
    lock.lock();
    try {
      open = false;
      held = unbroken;
      released = send(0, linger, false);
    } finally {
      lock.unlock();
    }
    Receipt receipt = released.join();
    if (!receipt.confirmed() || !options.awaitNodes() || (receipt.marksHeld() && held.join())) {
      return receipt.confirmed();
    }
    return send(0, linger, true).join().confirmed();
  }

  private CompletableFuture<Receipt> send(long hold, long linger, boolean awaitNodes) {
    return shared.change(
        keys.stream().map(key -> new Change(key, id, hold, linger)).toList(), awaitNodes);
  }
}
