package dev.seawall.demo.replay;

/**
 * What one side made of the workload.
 *
 * @param queries the database's read queries; the writes are the same on both sides
 * @param staleReads reads that started after a write to their key had returned, yet missed it
 */
record Outcome(
    long reads, double seconds, long queries, long localHits, long redisHits, long staleReads) {

  double hitRatio() {
    return (double) (localHits + redisHits) / reads;
  }
}
