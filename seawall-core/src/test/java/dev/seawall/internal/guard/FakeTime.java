package dev.seawall.internal.guard;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Delayed;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A clock and a timer that move only when told to, on the test's thread. */
final class FakeTime extends ScheduledThreadPoolExecutor {
  /** Two seconds before the clock wraps, as {@link System#nanoTime} may. */
  private static final long ORIGIN = Long.MAX_VALUE - 2_000_000_000L;

  private final Queue<Task> tasks = new PriorityQueue<>(Comparator.comparingLong(task -> task.at));
  private long elapsed;

  FakeTime() {
    super(0);
  }

  long nanoTime() {
    return ORIGIN + elapsed;
  }

  Duration elapsed() {
    return Duration.ofNanos(elapsed);
  }

  int pendingTasks() {
    return tasks.size();
  }

  void advanceMillis(long millis) {
    long end = elapsed + TimeUnit.MILLISECONDS.toNanos(millis);
    while (!tasks.isEmpty() && tasks.element().at <= end) {
      Task task = tasks.remove();
      elapsed = task.at;
      task.run();
    }
    elapsed = end;
  }

  void afterMillis(long millis, Runnable action) {
    tasks.add(new Task(action, elapsed + TimeUnit.MILLISECONDS.toNanos(millis)));
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable action, long delay, TimeUnit unit) {
    if (isShutdown()) {
      throw new RejectedExecutionException();
    }
    Task task = new Task(action, elapsed + unit.toNanos(delay));
    tasks.add(task);
    return task;
  }

  private final class Task extends FutureTask<Void> implements ScheduledFuture<Void> {
    final long at;

    Task(Runnable action, long at) {
      super(action, null);
      this.at = at;
    }

    @Override
    protected void setException(Throwable failure) {
      throw new AssertionError(failure);
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(at - elapsed, TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
  }
}
