package dev.seawall.bench.trial;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Threads that start at one moment. A failure on any of them is thrown to the caller. */
public final class Crowd {
  private static final Duration PACING_STEP = Duration.ofMillis(5);

  private Crowd() {}

  /** How many operations ran, and how long they took together. */
  public record Work(long operations, long nanos) {
    public double seconds() {
      return nanos / 1e9;
    }

    public double perSecond() {
      return operations / seconds();
    }
  }

  /** Runs {@code body} once on each thread, with its number, and returns the nanoseconds taken. */
  public static long run(int threads, IntConsumer body) {
    return run(Thread::new, threads, body);
  }

  private static long run(ThreadFactory factory, int threads, IntConsumer body) {
    AtomicLong start = new AtomicLong();
    Phaser gate =
        new Phaser(threads) {
          @Override
          protected boolean onAdvance(int phase, int parties) {
            start.set(System.nanoTime());
            return true;
          }
        };
    CompletableFuture<?>[] all =
        IntStream.range(0, threads)
            .mapToObj(
                thread ->
                    spawn(
                        factory,
                        () -> {
                          gate.arriveAndAwaitAdvance();
                          body.accept(thread);
                        }))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(all).join();
    return System.nanoTime() - start.get();
  }

  /** Runs operations 0 to {@code count - 1}, each once, as fast as the threads can. */
  public static Work forEach(int threads, long count, LongConsumer operation) {
    AtomicLong next = new AtomicLong();
    IntConsumer body =
        thread -> {
          for (long i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
            operation.accept(i);
          }
        };
    return new Work(count, run(threads, body));
  }

  /** Runs operations 0, 1, 2 and so on as fast as the threads can, for {@code time}. */
  public static Work during(int threads, Duration time, LongConsumer operation) {
    return during(Thread::new, threads, time, operation);
  }

  static Work during(ThreadFactory factory, int threads, Duration time, LongConsumer operation) {
    AtomicLong start = new AtomicLong();
    AtomicLong next = new AtomicLong();
    IntConsumer body =
        thread -> {
          // One end for all: a thread that is scheduled late would otherwise go on alone.
          start.compareAndSet(0, System.nanoTime());
          long end = start.get() + time.toNanos();
          do {
            operation.accept(next.getAndIncrement());
          } while (System.nanoTime() - end < 0);
        };
    long nanos = run(factory, threads, body);
    return new Work(next.get(), nanos);
  }

  /** As {@link #during}, at a steady rate. Threads that have fallen behind catch up. */
  public static Work paced(int threads, Duration time, int perSecond, LongConsumer operation) {
    long start = System.nanoTime();
    return during(
        threads,
        time,
        i -> {
          long early = start + (long) (i * 1e9 / perSecond) - System.nanoTime();
          // A sleep before every operation would cost more than the operations.
          if (early > PACING_STEP.toNanos()) {
            pause(Duration.ofNanos(early));
          }
          operation.accept(i);
        });
  }

  /** Runs {@code task} on a new thread; a failure comes as a {@link CompletionException}. */
  public static CompletableFuture<Void> spawn(Runnable task) {
    return spawn(Thread::new, task);
  }

  private static CompletableFuture<Void> spawn(ThreadFactory factory, Runnable task) {
    return CompletableFuture.runAsync(task, runnable -> factory.newThread(runnable).start());
  }

  /** Sleeps for no less than {@code time}. */
  public static void pause(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
