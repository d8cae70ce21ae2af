package dev.seawall.cdc;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The state of a change feed, as one node sees it.
 *
 * @param reading whether this node holds the role
 * @param lag how long the latest heartbeat took from its write until every change before it was
 *     confirmed; or, if that is more, for how long the next one is overdue
 * @param gaps how often the feed has lost its position and cleared its caches, on any node
 * @param problem why caches may be stale or are being cleared, or null if all is well
 */
public record FeedStatus(boolean reading, Duration lag, long gaps, @Nullable String problem) {
  /** Whether there is no problem. Restarting this node is seldom the remedy for one. */
  public boolean healthy() {
    return problem == null;
  }
}
