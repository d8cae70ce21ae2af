package dev.seawall.bench.row;

import static dev.seawall.bench.row.Target.Kind.AT_MOST;
import static dev.seawall.bench.row.Target.Kind.TIMES_LIMIT;
import static dev.seawall.bench.row.Target.Kind.TIMES_PEER;
import static dev.seawall.bench.trial.Figure.rateName;
import static dev.seawall.bench.trial.Variation.BASE;
import static dev.seawall.bench.trial.Variation.MUTABLE_200B;

import dev.seawall.bench.trial.Variation;
import java.util.List;

/** What Seawall, with its defaults, is meant to reach in one figure. */
public record Target(Row row, Variation variation, String figure, Kind kind, double value) {
  public static final List<Target> ALL =
      List.of(
          new Target(Row.LOCAL_HIT, BASE, LocalHit.TIME, TIMES_PEER, 3),
          new Target(Row.LOCAL_HIT, BASE, LocalHit.TIME, TIMES_LIMIT, 1),
          // JMH counts what every thread allocates, timers too, so that none is a few hundredths.
          new Target(Row.LOCAL_HIT, BASE, LocalHit.ALLOCATION, AT_MOST, 0.5),
          new Target(Row.LOCAL_HIT, MUTABLE_200B, LocalHit.TIME, TIMES_PEER, 1),
          new Target(Row.CACHEABLE, BASE, LocalHit.TIME, TIMES_LIMIT, 1 / 1.15),
          new Target(Row.REDIS_HIT, BASE, rateName("calls", 1), TIMES_PEER, 0.9),
          new Target(Row.REDIS_HIT, BASE, rateName("calls", 16), TIMES_PEER, 2),
          new Target(Row.REDIS_HIT, BASE, rateName("calls", 16), TIMES_LIMIT, 0.85),
          new Target(Row.REDIS_HIT, BASE, rateName("calls", 64), TIMES_PEER, 2),
          new Target(Row.REDIS_HIT, BASE, rateName("calls", 64), TIMES_LIMIT, 0.85),
          new Target(Row.GET_ALL, BASE, rateName("calls", 1), TIMES_PEER, 2),
          new Target(Row.MISS, BASE, rateName("misses", 1), TIMES_PEER, 0.8),
          new Target(Row.MISS, BASE, rateName("misses", 64), TIMES_PEER, 2),
          new Target(Row.INVALIDATE, BASE, rateName("invalidations", 64), TIMES_PEER, 2),
          new Target(Row.CONFIRMED_INVALIDATE, BASE, ConfirmedInvalidate.ROUND_TRIPS, AT_MOST, 4),
          new Target(Row.TRACE, BASE, rateName("accesses", 64), TIMES_PEER, 2),
          new Target(Row.TRACE, BASE, TraceReplay.QUERIES, TIMES_PEER, 2));

  /** What the value bounds. */
  public enum Kind {
    /** The ratio to the best peer, from below. */
    TIMES_PEER,
    /** The ratio to the row's limit, from below. */
    TIMES_LIMIT,
    /** The figure itself, from above. */
    AT_MOST
  }
}
