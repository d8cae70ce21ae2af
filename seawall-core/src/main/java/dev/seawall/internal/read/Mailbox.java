package dev.seawall.internal.read;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of one call, one at a time: on the caller's thread while that waits for the
 * answer, and on a pool otherwise. This is all that sets a blocking read apart from an asynchronous
 * one.
 */
abstract class Mailbox implements Executor {
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean running = new AtomicBoolean(true);
  private final Executor pool;
  private volatile @Nullable Thread owner = Thread.currentThread();

  /** Belongs to the creating thread until {@link #serve} or {@link #handOver}. */
  Mailbox(Executor pool) {
    this.pool = pool;
  }

  /** A step threw. */
  abstract void fail(Throwable cause);

  @Override
  public final void execute(Runnable task) {
    tasks.add(task);
    Thread waiting = owner;
    if (waiting == null) {
      prod();
    } else if (!isServedHere()) {
      LockSupport.unpark(waiting);
    }
  }

  /**
   * As {@link #execute}, but with {@code threads} in place of the pool. They may all be blocked, so
   * whoever else depends on the step has to {@link #prod} this mailbox.
   */
  final void executeOn(Executor threads, Runnable task) {
    if (owner != null) {
      execute(task);
      return;
    }
    tasks.add(task);
    threads.execute(
        () -> {
          if (running.compareAndSet(false, true)) {
            drain();
          }
        });
  }

  /** Has the pool run the steps that are waiting, unless a thread is at it. */
  final void prod() {
    if (!tasks.isEmpty() && running.compareAndSet(false, true)) {
      pool.execute(this::drain);
    }
  }

  /** Whether this thread is the caller's, and is waiting for the answer. */
  final boolean isServedHere() {
    return Thread.currentThread().equals(owner);
  }

  /** Runs steps on this thread until {@code done}. Returns false if interrupted before that. */
  final boolean serve(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      Runnable task = tasks.poll();
      if (task != null) {
        run(task);
      } else if (Thread.currentThread().isInterrupted()) {
        return false;
      } else {
        LockSupport.park(this);
      }
    }
    return true;
  }

  /** Leaves what remains, such as giving up load leases, to the pool. */
  final void handOver() {
    owner = null;
    running.set(false);
    prod();
  }

  private void drain() {
    for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
      run(task);
    }
    handOver();
  }

  final void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }
}
