package dev.seawall;

/** How far a write's invalidation had got when the call returned. */
public enum Confirmation {
  /** No read that starts from now on, on any node, gets an older value. */
  CONFIRMED,
  /**
   * Redis is out or recovering. This node no longer serves the old value and keeps delivering the
   * invalidation until it lands; other nodes may serve the old value until then. Also what a write
   * reports inside a transaction that Seawall knows of, as it is confirmed after the commit.
   */
  PENDING
}
