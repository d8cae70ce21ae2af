package dev.seawall.internal.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Lets the steps of many threads share script calls. Whatever has gathered by the time the loop
 * gets to it goes out as one call, so a lone step never waits for company. The queue is bounded by
 * its producers, which wait for their steps.
 */
public final class Lane<T> {
  private static final int MAX_STEPS = 500;
  public static final int MAX_BYTES = 2 << 20;

  /** More calls under way would hide more of the network's latency, but make each one smaller. */
  private static final int MAX_CALLS = 2;

  private final Executor loop;
  private final ToIntFunction<T> bytes;
  private final Function<List<T>, CompletableFuture<?>> call;
  private final Queue<T> queue = new ConcurrentLinkedQueue<>();
  private final Runnable drain = this::drain;

  /** True while the loop is sure to look at the queue again without being woken. */
  private final AtomicBoolean attended = new AtomicBoolean();

  private int calls;
  private boolean draining;

  /** {@code bytes} estimates a step's share of the request and the reply. */
  public Lane(Executor loop, ToIntFunction<T> bytes, Function<List<T>, CompletableFuture<?>> call) {
    this.loop = loop;
    this.bytes = bytes;
    this.call = call;
  }

  /** Queues a step, which {@link #flush} then sends on its way. Safe for any thread. */
  public void add(T step) {
    queue.add(step);
  }

  /** Safe for any thread. */
  public void flush() {
    if (!attended.get() && !queue.isEmpty() && attended.compareAndSet(false, true)) {
      loop.execute(drain);
    }
  }

  // A call reports its failure to its steps; the lane only needs to know that it ended.
  @SuppressWarnings("FutureReturnValueIgnored")
  private void drain() {
    if (draining) {
      return;
    }
    draining = true;
    try {
      while (calls < MAX_CALLS) {
        if (queue.isEmpty()) {
          attended.set(false);
          if (queue.isEmpty()) {
            return;
          }
        }
        attended.set(true);
        calls++;
        call.apply(take())
            .whenComplete(
                (reply, failure) -> {
                  calls--;
                  drain();
                });
      }
    } finally {
      draining = false;
    }
  }

  private List<T> take() {
    List<T> steps = new ArrayList<>();
    long size = 0;
    while (steps.size() < MAX_STEPS && size < MAX_BYTES) {
      T step = queue.poll();
      if (step == null) {
        break;
      }
      steps.add(step);
      size += bytes.applyAsInt(step);
    }
    return steps;
  }
}
