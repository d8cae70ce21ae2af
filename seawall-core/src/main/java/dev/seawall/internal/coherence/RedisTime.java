package dev.seawall.internal.coherence;

/**
 * A reading of Redis's clock.
 *
 * @param askedAt when it was asked for, on this node's monotonic clock
 */
record RedisTime(long millis, long askedAt) {
  /**
   * Counting from before the request was sent, and a millisecond short for Redis's rounding, makes
   * a local copy expire no later than the entry.
   */
  long onThisNode(long redisMillis) {
    long left = Math.min(redisMillis - millis - 1, Long.MAX_VALUE / 2_000_000);
    return askedAt + Math.max(left, -1000) * 1_000_000;
  }
}
