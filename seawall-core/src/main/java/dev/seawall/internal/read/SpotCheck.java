package dev.seawall.internal.read;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks up one rejected key a second in the database, to catch inserts that nobody announced. */
final class SpotCheck<K> {
  private static final long EVERY = SECONDS.toNanos(1);

  private record Suspect<K>(K key, long judgeAt) {}

  private final Parts<K, ?> parts;
  private final Predicate<K> exists;

  /** Bounded by the rate of checks and the time until each is judged. */
  private final Queue<Suspect<K>> suspects = new ConcurrentLinkedQueue<>();

  private volatile @Nullable K sample;
  private volatile boolean checking;
  private long nextAt;

  SpotCheck(Parts<K, ?> parts, Predicate<K> exists) {
    this.parts = parts;
    this.exists = exists;
    nextAt = parts.now() + EVERY;
  }

  /** Costs one read, but for the first rejection after each check. */
  void offer(K key) {
    if (sample == null) {
      sample = key;
    }
  }

  /** Returns a key that exists, and whose announcement has by now had time to arrive. */
  @Nullable K tick(long now) {
    K key = sample;
    if (key != null && !checking && now - nextAt >= 0) {
      nextAt = now + EVERY;
      checking = true;
      sample = null;
      parts.engine().loaders.execute(() -> check(key));
    }
    Suspect<K> oldest = suspects.peek();
    return oldest != null && now - oldest.judgeAt() >= 0 ? suspects.remove().key() : null;
  }

  private void check(K key) {
    try {
      if (exists.test(key)) {
        suspects.add(new Suspect<>(key, parts.now() + 2 * parts.engine().leaseNanos));
      }
    } catch (RuntimeException refusedOrFailed) {
      // It is counted like any load, and there is another sample in a second.
    } finally {
      checking = false;
    }
  }
}
