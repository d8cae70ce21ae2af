package dev.seawall;

/**
 * The state of one node, now.
 *
 * @param partitions how many partitions the namespace has; 0 until Redis has been reached once
 * @param servingPartitions those on which this node holds a read lease; reads of the others go to
 *     the database
 * @param members the nodes of the namespace, as last known
 * @param pendingKeys invalidations that wait for Redis to come back
 * @param runningLoads loads that hold a permit of the guard
 * @param waitingLoads loads that wait for one
 * @param breakerOpen whether loads are refused because the database is failing
 */
public record NodeStats(
    int partitions,
    int servingPartitions,
    int members,
    int pendingKeys,
    int runningLoads,
    int waitingLoads,
    boolean breakerOpen) {

  /** Whether some reads bypass the cache because Redis is out or recovering. */
  public boolean degraded() {
    return partitions == 0 || servingPartitions < partitions;
  }
}
