package dev.seawall.cdc.internal.relay;

import static java.lang.System.Logger.Level.WARNING;

import dev.seawall.cdc.internal.mapping.Target;
import dev.seawall.cdc.internal.mapping.Warnings;
import dev.seawall.cdc.internal.source.PositionLost;
import dev.seawall.cdc.internal.source.Source;
import dev.seawall.cdc.internal.source.Tail;
import java.io.IOException;
import java.sql.Connection;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One pass over the log by the holder of the role, from the stored position. */
final class Pass {
  private final Plan plan;
  private final Source source;
  private final Connection control;
  private final Ledger ledger;
  private final Monitor monitor;
  private final Courier courier;
  private final long reader = ThreadLocalRandom.current().nextLong();

  Pass(Plan plan, Source source, Connection control, Ledger ledger, Monitor monitor) {
    this.plan = plan;
    this.source = source;
    this.control = control;
    this.ledger = ledger;
    this.monitor = monitor;
    courier = new Courier(plan.pace().markTime(), monitor);
  }

  /**
   * Returns when a new pass must follow.
   *
   * @param underWay is run once a heartbeat has come back and a position is stored, and often after
   */
  void run(Runnable underWay) throws Exception {
    Ledger.State state = ledger.readOrCreate();
    monitor.learn(state);
    Set<Target> untracked = plan.outside(state.coverage());
    Router router = new Router(plan, courier, monitor.warnings, reader, untracked);
    try (Tail tail = source.open(control, state.position());
        Worker delivery = new Worker("seawall-feed-delivery", courier::run);
        Worker log = new Worker("seawall-feed-log", () -> tail.read(router));
        // Closed first, since no interrupt ends a read from a socket.
        tail) {
      beat(tail, List.of(delivery, log), underWay);
    } catch (PositionLost e) {
      if (state.position() == null) {
        throw e;
      }
      ledger.recordGap();
      Warnings.LOG.log(
          WARNING,
          "The change feed has a gap: %s. It takes a new position and clears its caches."
              .formatted(e.getMessage()));
    }
  }

  private void beat(Tail tail, List<Worker> workers, Runnable underWay) throws Exception {
    String coverage = plan.coverage();
    long deliveredBefore = monitor.heartbeatsDelivered();
    long interval = plan.pace().heartbeat().toNanos();
    long startedAt = System.nanoTime();
    long dueAt = startedAt;
    while (true) {
      for (Worker worker : workers) {
        worker.check();
      }
      if (courier.blockedFor().compareTo(plan.terms().timeout()) > 0) {
        throw new IOException("Redis confirms nothing, so this node leaves the role to the others");
      }
      long now = System.nanoTime();
      boolean due = now - dueAt >= 0;
      String position = courier.safePosition();
      boolean working = position != null && monitor.heartbeatsDelivered() > deliveredBefore;
      // The first heartbeats come quickly, as start-up waits for them.
      if (due || courier.wantsHeartbeat() || now - startedAt < interval) {
        ledger.beat(reader, now, position, coverage, monitor.freshness());
        courier.heartbeatCommitted(now);
        if (position != null) {
          tail.release(position);
        }
        if (working) {
          monitor.report(blindness(tail.blindSpots().values()));
          underWay.run();
        }
      }
      if (due) {
        dueAt = now + interval;
        if (tail.isOutdated(control)) {
          return;
        }
        Set<String> blind = tail.blindSpots().keySet();
        Member.clear(plan.cachesWhere(mapping -> blind.contains(mapping.table())), monitor);
      }
      TimeUnit.NANOSECONDS.sleep(plan.pace().tick().toNanos());
    }
  }

  private static @Nullable String blindness(Collection<String> reasons) {
    return reasons.isEmpty()
        ? null
        : "The change feed clears some caches at every heartbeat. " + String.join(" ", reasons);
  }
}
