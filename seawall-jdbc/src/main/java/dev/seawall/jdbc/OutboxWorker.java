package dev.seawall.jdbc;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.seawall.Seawall;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The outbox's one thread, which therefore takes at most one connection from the pool. It deletes
 * the rows that this node has delivered, and lets the relay look for the rest.
 */
final class OutboxWorker {
  private static final long DELETE_EVERY = MILLISECONDS.toNanos(100);
  private static final long RETRY_AFTER = SECONDS.toNanos(1);
  private static final long WARN_EVERY = MINUTES.toNanos(1);
  private static final long CLOSING_WAIT_MILLIS = 5_000;
  private static final int ROWS_PER_DELETE = 500;
  private static final int MAX_DELIVERED = 100_000;

  final OutboxTable table;

  private final Relay relay;
  private final long pollEvery;
  private final Thread thread = new Thread(this::work, "seawall-outbox");
  private final CountDownLatch closing = new CountDownLatch(1);

  /** A row that is lost from here is only delivered once more, by a relay. */
  private final BlockingQueue<Long> delivered = new LinkedBlockingQueue<>(MAX_DELIVERED);

  private volatile boolean failing;
  private long nextPoll = System.nanoTime();
  private long nextWarning = nextPoll;

  OutboxWorker(Seawall seawall, OutboxTable table, Duration pollEvery) {
    this.table = table;
    this.pollEvery = pollEvery.toNanos();
    relay = new Relay(seawall, table);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  void deleteSoon(List<Long> ids) {
    ids.forEach(delivered::offer);
  }

  private void work() {
    try {
      long pause = 0;
      while (!closing.await(pause, NANOSECONDS)) {
        pause = step();
      }
      deleteDelivered();
    } catch (InterruptedException | SQLException closed) {
      // What is left stays in the table, for another node or the next start.
    }
  }

  /** Returns the pause before the next step. */
  private long step() {
    try {
      deleteDelivered();
      if (System.nanoTime() - nextPoll >= 0) {
        long pause =
            switch (relay.poll()) {
              case CAUGHT_UP -> pollEvery;
              case BEHIND -> 0;
              case UNCONFIRMED -> RETRY_AFTER;
            };
        nextPoll = System.nanoTime() + pause;
        recovered();
      }
      return Math.min(DELETE_EVERY, nextPoll - System.nanoTime());
    } catch (SQLException | RuntimeException e) {
      failed(e);
      return RETRY_AFTER;
    }
  }

  private void deleteDelivered() throws SQLException {
    // Only as many as there are now, so that busy writers cannot keep the relay from its turn.
    for (int left = delivered.size(); left > 0; left -= ROWS_PER_DELETE) {
      List<Long> ids = new ArrayList<>();
      delivered.drainTo(ids, ROWS_PER_DELETE);
      table.claim(ids, Map::keySet);
    }
  }

  private void failed(Exception cause) {
    failing = true;
    if (System.nanoTime() - nextWarning >= 0 && closing.getCount() > 0) {
      nextWarning = System.nanoTime() + WARN_EVERY;
      Outbox.LOG.log(
          WARNING,
          "The outbox cannot work on %s, and tries again every second. No row is lost."
              .formatted(table.name),
          cause);
    }
  }

  private void recovered() {
    if (failing) {
      failing = false;
      Outbox.LOG.log(INFO, "The outbox works on %s again".formatted(table.name));
    }
  }

  Outbox.Stats stats() {
    return new Outbox.Stats(relay.waiting(), relay.relayed(), failing);
  }

  void close() {
    closing.countDown();
    try {
      thread.join(CLOSING_WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }
}
