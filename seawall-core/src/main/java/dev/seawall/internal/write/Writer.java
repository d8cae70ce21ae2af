package dev.seawall.internal.write;

import dev.seawall.CacheStats;
import dev.seawall.Confirmation;
import dev.seawall.WriteException;
import dev.seawall.WriteRefusedException;
import dev.seawall.Written;
import dev.seawall.internal.coherence.Change;
import dev.seawall.internal.coherence.SharedTier;
import dev.seawall.internal.stats.RecentTimes;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A cache's write path. Its waits are short and bounded, and an interrupt does not cut them off:
 * that would leave the caller not knowing what other nodes serve.
 */
public final class Writer {
  private final SharedTier shared;
  private final WriteOptions options;
  private final LongSupplier clock;
  private final Set<Mark> marks = ConcurrentHashMap.newKeySet();
  private final LongAdder confirmed = new LongAdder();
  private final LongAdder pending = new LongAdder();
  private final RecentTimes times = new RecentTimes();
  private volatile boolean marksInDoubt;

  public Writer(SharedTier shared, WriteOptions options, LongSupplier clock) {
    this.shared = shared;
    this.options = options;
    this.clock = clock;
  }

  public Confirmation invalidate(List<byte[]> keys) {
    return announce(keys.stream().map(this::invalidation).toList());
  }

  public Confirmation clear() {
    return announce(List.of(invalidation(null)));
  }

  private Change invalidation(byte @Nullable [] key) {
    return new Change(key, 0, 0, options.replicaLagMillis());
  }

  private Confirmation announce(List<Change> changes) {
    long start = clock.getAsLong();
    boolean done = shared.change(changes, options.awaitNodes()).join().confirmed();
    return count(done, clock.getAsLong() - start);
  }

  /** Mark, wait for the other nodes, write, release. */
  public <R extends @Nullable Object> Written<R> update(List<byte[]> keys, Callable<R> write) {
    long start = clock.getAsLong();
    Mark mark = new Mark(shared, options, keys, start);
    marks.add(mark);
    try {
      if (!mark.set() && options.refuseUnconfirmed()) {
        mark.release(true);
        throw new WriteRefusedException(
            "Cache '%s' did not run the write, as Redis is out or recovering and its mark could not be confirmed. Try again later."
                .formatted(options.name()));
      }
      long marking = clock.getAsLong() - start;
      R result;
      try {
        result = run(write);
      } catch (RuntimeException | Error e) {
        mark.release(false);
        throw e;
      }
      long written = clock.getAsLong();
      boolean done = mark.release(true);
      return new Written<>(result, count(done, marking + clock.getAsLong() - written));
    } finally {
      marks.remove(mark);
    }
  }

  /** Runs a user's write, and wraps what it throws if that is checked. */
  public <R extends @Nullable Object> R run(Callable<R> write) {
    try {
      return write.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new WriteException(
          "Cache '" + options.name() + "': the write threw " + e.getClass().getName(), e);
    }
  }

  private Confirmation count(boolean done, long nanos) {
    if (!done) {
      pending.increment();
      return Confirmation.PENDING;
    }
    confirmed.increment();
    times.record(nanos);
    return Confirmation.CONFIRMED;
  }

  /** Has every open mark set again at the next tick. */
  public void doubtMarks() {
    marksInDoubt = !marks.isEmpty();
  }

  public void tick(long now) {
    boolean all = marksInDoubt;
    if (all) {
      marksInDoubt = false;
    }
    for (Mark mark : marks) {
      if (all || mark.isDue(now)) {
        mark.renew(now);
      }
    }
  }

  public CacheStats.Writes stats() {
    Duration median = times.percentile(0.5);
    return new CacheStats.Writes(confirmed.sum(), pending.sum(), median, times.percentile(0.99));
  }
}
