package dev.seawall.cdc.internal.relay;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * The feed's times and limits.
 *
 * @param heartbeat between heartbeats, and between a standby's attempts at the role
 * @param maxLag above which the feed is unhealthy
 * @param markTime how long a changed key stays uncached
 * @param clearAbove how many keys of one cache a transaction may change before it is cleared
 */
public record Pace(Duration heartbeat, Duration maxLag, Duration markTime, int clearAbove) {
  /** The shortest gap between heartbeats. Several fit into a mark. */
  Duration tick() {
    return Collections.min(List.of(heartbeat, markTime.dividedBy(5)));
  }
}
