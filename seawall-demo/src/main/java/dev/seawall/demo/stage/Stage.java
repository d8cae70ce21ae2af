package dev.seawall.demo.stage;

/** The servers of one run of the demo, and its wish to stop. */
public record Stage(Database database, Redis redis, Stop stop) {
  /** With no Redis there is one node, as nothing could keep several in step. */
  public int nodes(int wanted) {
    return redis.uri() == null ? 1 : wanted;
  }

  /**
   * Closes a node. A signal ends the demo's own Redis at once, and each Seawall node would then
   * spend 5 s trying to deliver its writes to it. They no longer matter, so nobody waits for that.
   */
  public void closeNode(Runnable close) {
    if (stop.isRequested() && redis instanceof OwnRedis) {
      Thread closing = new Thread(close, "closing-node");
      closing.setDaemon(true);
      closing.start();
    } else {
      close.run();
    }
  }

  /** Says what each side runs on. */
  public String describe(int wantedNodes) {
    int nodes = nodes(wantedNodes);
    return "%s a side, over %s and %s."
        .formatted(nodes == 1 ? "1 node" : nodes + " nodes", database, redis);
  }
}
