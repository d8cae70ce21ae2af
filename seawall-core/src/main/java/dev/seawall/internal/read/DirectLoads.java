package dev.seawall.internal.read;

import dev.seawall.internal.local.Flight;
import dev.seawall.internal.local.Outcome;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Loads whose results are not stored. Nothing tells them of a write, so a caller may share only one
 * that has not begun: that is sure to see every commit from before the caller's read. One runs for
 * each key, and those who come too late for it share the next.
 */
final class DirectLoads<K, V> {
  private record Line<K, V>(Load<K, V> first, @Nullable Load<K, V> next) {}

  private final ConcurrentHashMap<K, Line<K, V>> lines = new ConcurrentHashMap<>();
  private final Parts<K, V> parts;
  private final Counters counters;
  private final Loads<K, V> loads;

  DirectLoads(Parts<K, V> parts, Counters counters, Loads<K, V> loads) {
    this.parts = parts;
    this.counters = counters;
    this.loads = loads;
  }

  /**
   * Returns the load to wait for. If the caller has to start it, it is added to {@code toStart}.
   */
  Flight<K, V> join(Want<K, V> want, boolean redisOut, List<Load<K, V>> toStart) {
    Load<K, V> own = alone(want, redisOut);
    Line<K, V> line =
        lines.merge(
            want.key.value(),
            new Line<>(own, null),
            (old, fresh) ->
                old.next() != null || old.first().isWaiting() ? old : new Line<>(old.first(), own));
    if (line.first().equals(own)) {
      toStart.add(own);
    }
    return line.next() != null ? line.next() : line.first();
  }

  /** A load that nobody else can find, for the caller to start. */
  Load<K, V> alone(Want<K, V> want, boolean redisOut) {
    return new Direct(want, redisOut);
  }

  private final class Direct extends Load<K, V> {
    private final boolean redisOut;
    private long stamp;
    private @Nullable Load<K, V> successor;

    Direct(Want<K, V> want, boolean redisOut) {
      super(want.call, want, want.key, parts.shared().tenure(want.key.bytes()), parts.now());
      this.redisOut = redisOut;
    }

    @Override
    boolean isForOutage() {
      return redisOut;
    }

    @Override
    void starting() {
      counters.directLoads.increment();
      stamp = parts.local().stamp(key.value());
    }

    @Override
    void loaded(Values.Prepared<V> prepared, long startedAt, long now) {
      byte[] encoded = prepared.encoded();
      if (call.transaction != null) {
        call.transaction.loaded(key, prepared);
      } else if (redisOut && encoded != null && call.outer == null) {
        parts
            .local()
            .keepStale(key.value(), prepared.master(), tenure, startedAt, encoded.length, stamp);
      }
      settle(new Outcome.Found<>(prepared.master()));
    }

    @Override
    protected void leave() {
      lines.computeIfPresent(key.value(), (same, line) -> without(line));
      Load<K, V> next = successor;
      if (next != null) {
        next.call.execute(() -> loads.submit(next.call, List.of(next)));
      }
    }

    private @Nullable Line<K, V> without(Line<K, V> line) {
      if (line.first().equals(this)) {
        successor = line.next();
        return successor == null ? null : new Line<>(successor, null);
      }
      return equals(line.next()) ? new Line<>(line.first(), null) : line;
    }
  }
}
