package dev.seawall.cdc.internal.relay;

import dev.seawall.Confirmation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Delivers changes in pipelined batches, and tells which position is safe to store.
 *
 * <p>The log may show a commit before other sessions see it: a primary that waits for a replica's
 * acknowledgement holds it back for as long as that takes. So each change leaves a mark, and the
 * reader then writes a heartbeat, which commits after it. If that write returns while the mark
 * still stands, no old row can have been cached. If it returns later, the change is sent again.
 */
final class Courier {
  private static final int QUEUE = 10_000;
  private static final int BATCH = 500;

  /** Well within the 10,000 changes that Redis keeps for a node that is behind. */
  private static final int MAX_UNCONFIRMED = 2_000;

  private static final int MAX_UNPROVEN = 50_000;
  private static final long RETRY_NANOS = Duration.ofMillis(100).toNanos();

  private record Heartbeat(long startedAt, long returnedAt) {}

  private final Duration markTime;
  private final Monitor monitor;
  private final BlockingQueue<Item> queue = new ArrayBlockingQueue<>(QUEUE);
  private final Queue<Heartbeat> heartbeats = new ConcurrentLinkedQueue<>();

  private final Deque<Batch> unconfirmed = new ArrayDeque<>();
  private final Deque<Batch> unproven = new ArrayDeque<>();
  private final Deque<Batch> again = new ArrayDeque<>();
  private int unconfirmedWeight;
  private int unprovenWeight;
  private long retryAt = System.nanoTime();

  private final AtomicInteger awaitingProof = new AtomicInteger();
  private volatile @Nullable Thread thread;
  private volatile @Nullable String safePosition;
  private volatile long unblockedAt = System.nanoTime();

  Courier(Duration markTime, Monitor monitor) {
    this.markTime = markTime;
    this.monitor = monitor;
  }

  void put(Item item) throws InterruptedException {
    queue.put(item);
    LockSupport.unpark(thread);
  }

  /** Whether changes have been sent since the last heartbeat. */
  boolean wantsHeartbeat() {
    return awaitingProof.get() > 0;
  }

  void heartbeatCommitted(long startedAt) {
    heartbeats.add(new Heartbeat(startedAt, System.nanoTime()));
    LockSupport.unpark(thread);
  }

  @Nullable String safePosition() {
    return safePosition;
  }

  /** For how long the oldest batch has gone unconfirmed. */
  Duration blockedFor() {
    return Duration.ofNanos(System.nanoTime() - unblockedAt);
  }

  /** Runs until its thread is interrupted. */
  void run() throws InterruptedException {
    thread = Thread.currentThread();
    while (!Thread.interrupted()) {
      for (Heartbeat next = heartbeats.poll(); next != null; next = heartbeats.poll()) {
        prove(next);
      }
      retire();
      Batch batch = unconfirmedWeight < MAX_UNCONFIRMED ? next() : null;
      if (batch == null) {
        LockSupport.parkNanos(RETRY_NANOS);
      } else {
        unconfirmed.add(batch);
        unconfirmedWeight += batch.weight;
        send(batch);
      }
    }
    throw new InterruptedException();
  }

  private @Nullable Batch next() {
    if (!again.isEmpty()) {
      return again.remove();
    }
    List<Item> items = new ArrayList<>();
    if (unprovenWeight >= MAX_UNPROVEN || queue.drainTo(items, BATCH) == 0) {
      return null;
    }
    Batch batch = new Batch(items);
    unproven.add(batch);
    if (!batch.changes.isEmpty() || unprovenWeight > MAX_UNPROVEN / 2) {
      awaitingProof.set(unproven.size());
    }
    unprovenWeight += batch.weight;
    return batch;
  }

  // The second stage only wakes this thread, which reads the outcome itself.
  @SuppressWarnings("FutureReturnValueIgnored")
  private void send(Batch batch) {
    batch.outcome = batch.changes.send(markTime, monitor.warnings);
    batch.outcome.whenComplete((result, failure) -> LockSupport.unpark(thread));
  }

  private void prove(Heartbeat heartbeat) {
    // The rest is a margin for Redis's clock, and for commits that surface in another order.
    long covered = markTime.toNanos() * 4 / 5;
    String position = null;
    while (!unproven.isEmpty() && heartbeat.startedAt() - unproven.element().madeAt > 0) {
      Batch batch = unproven.remove();
      unprovenWeight -= batch.weight;
      awaitingProof.updateAndGet(count -> Math.max(0, count - 1));
      position = batch.position == null ? position : batch.position;
      if (heartbeat.returnedAt() - batch.madeAt > covered && !batch.changes.isEmpty()) {
        again.add(batch.repeated());
      }
    }
    if (position != null) {
      again.add(Batch.settling(position));
    }
  }

  /** Lets go of confirmed batches in order, and sends again those that Redis did not confirm. */
  private void retire() {
    if (unconfirmed.isEmpty() || unconfirmed.element().result() == Confirmation.CONFIRMED) {
      unblockedAt = System.nanoTime();
    }
    while (!unconfirmed.isEmpty() && unconfirmed.element().result() == Confirmation.CONFIRMED) {
      Batch batch = unconfirmed.remove();
      unconfirmedWeight -= batch.weight;
      if (batch.beat != null) {
        monitor.heartbeatDelivered(batch.beat.writtenAt());
      }
      if (batch.settles) {
        safePosition = batch.position;
      }
    }
    if (System.nanoTime() - retryAt >= 0) {
      unconfirmed.stream().filter(one -> one.result() == Confirmation.PENDING).forEach(this::send);
      retryAt = System.nanoTime() + RETRY_NANOS;
    }
  }
}
