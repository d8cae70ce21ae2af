package dev.seawall.spring;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Calls that run at once, each on a thread of its own. */
public final class Callers<T> {
  private final List<Thread> threads = new ArrayList<>();
  private final List<FutureTask<T>> calls = new ArrayList<>();

  public static <T> Callers<T> start(int count, Callable<T> call) {
    Callers<T> callers = new Callers<>();
    for (int i = 0; i < count; i++) {
      FutureTask<T> task = new FutureTask<>(call);
      Thread thread = new Thread(task, "caller-" + i);
      thread.setDaemon(true);
      thread.start();
      callers.calls.add(task);
      callers.threads.add(thread);
    }
    return callers;
  }

  public static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
  }

  public Callers<T> awaitAllWaiting() {
    until(() -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
    return this;
  }

  /** What each returned or threw. */
  public List<Object> outcomes() throws InterruptedException {
    List<Object> outcomes = new ArrayList<>();
    for (FutureTask<T> call : calls) {
      try {
        outcomes.add(call.get());
      } catch (ExecutionException e) {
        outcomes.add(e.getCause());
      }
    }
    return outcomes;
  }
}
