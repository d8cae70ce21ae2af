package dev.seawall.spi;

import dev.seawall.Confirmation;
import java.util.List;

/** One database transaction, whose events an integration reports. For one thread at a time. */
public interface Transaction {
  /** How a transaction ended. */
  enum End {
    COMMITTED,
    ROLLED_BACK,
    /** The commit threw, and may or may not have happened. */
    UNKNOWN
  }

  /** What it has written so far. */
  List<Invalidation> writes();

  /** Something that it has read may now never be committed, so none of that is stored. */
  void savepointRolledBack();

  /**
   * Marks what it has written. Call it as late as possible before the commit.
   *
   * @throws dev.seawall.WriteRefusedException if a cache asks for that; roll back then
   */
  void beforeCommit();

  /**
   * Invalidates what it has written, waits for the other nodes, and stores what it has read. Call
   * it exactly once, however the transaction ends. It does not throw.
   */
  Confirmation ended(End end);
}
