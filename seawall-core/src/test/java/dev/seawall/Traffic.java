package dev.seawall;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;

/** What the tests of the read path keep needing. */
final class Traffic {
  private Traffic() {}

  static void eventually(Callable<Boolean> condition) {
    await().pollInSameThread().pollInterval(ofMillis(5)).atMost(ofSeconds(40)).until(condition);
  }

  /** Both ends are included. */
  static List<Long> ids(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  /** A table in which id n has the value "vn", from 1 to {@code last}. */
  static Rows filled(long last) {
    Rows rows = new Rows();
    ids(1, last).forEach(id -> rows.put(id, "v" + id));
    return rows;
  }

  /** The result of a read on another thread, or the exception that it threw. */
  static Object outcome(Future<?> read) throws InterruptedException, TimeoutException {
    try {
      return read.get(30, SECONDS);
    } catch (ExecutionException e) {
      return e.getCause();
    }
  }
}
