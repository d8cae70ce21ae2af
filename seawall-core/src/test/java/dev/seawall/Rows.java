package dev.seawall;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A table in memory that counts its queries, and can hold one after it has read its rows. */
final class Rows {
  private final Map<Long, String> rows = new ConcurrentHashMap<>();
  private final Queue<Pause> pauses = new ConcurrentLinkedQueue<>();
  private final AtomicInteger queries = new AtomicInteger();
  private final AtomicInteger loads = new AtomicInteger();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicInteger peak = new AtomicInteger();

  /** A point at which one thread stops until the test lets it go. */
  static final class Pause implements AutoCloseable {
    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch resumed = new CountDownLatch(1);

    void stopHere() throws InterruptedException {
      reached.countDown();
      assertThat(resumed.await(60, SECONDS)).as("resumed").isTrue();
    }

    void awaitReached() throws InterruptedException {
      assertThat(reached.await(20, SECONDS)).as("reached").isTrue();
    }

    void resume() {
      resumed.countDown();
    }

    @Override
    public void close() {
      resume();
    }
  }

  void put(long id, String value) {
    rows.put(id, value);
  }

  void delete(long id) {
    rows.remove(id);
  }

  /** Each call holds one more query, in the order in which they come. */
  Pause pauseNextQuery() {
    Pause pause = new Pause();
    pauses.add(pause);
    return pause;
  }

  String find(Long id) throws InterruptedException {
    return findAll(Set.of(id)).get(id);
  }

  Map<Long, String> findAll(Set<Long> ids) throws InterruptedException {
    queries.incrementAndGet();
    loads.addAndGet(ids.size());
    peak.accumulateAndGet(running.incrementAndGet(), Math::max);
    try {
      Map<Long, String> found = new HashMap<>();
      ids.forEach(id -> found.computeIfAbsent(id, rows::get));
      Pause pause = pauses.poll();
      if (pause != null) {
        pause.stopHere();
      }
      return found;
    } finally {
      running.decrementAndGet();
    }
  }

  void forEachId(Consumer<Long> sink) {
    rows.keySet().forEach(sink);
  }

  int queries() {
    return queries.get();
  }

  /** Keys asked for, in all queries. */
  int loads() {
    return loads.get();
  }

  /** The most queries that ever ran at once. */
  int peak() {
    return peak.get();
  }
}
