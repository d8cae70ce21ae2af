package dev.seawall.spring.transaction;

import dev.seawall.Confirmation;
import dev.seawall.spi.Transaction;
import dev.seawall.spi.Transaction.End;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * Passes on the events of one transaction. It comes before all other callbacks, so that one which
 * announces the commit to other services finds the caches up to date. The core marks what the later
 * ones write before the commit.
 */
final class FollowedTransaction implements TransactionSynchronization {
  final Transaction transaction;

  private final NodeTransactions node;
  private final @Nullable OutboxJournal journal;

  /** If not, it may be part of one that Spring does not control, and that commits later. */
  private final boolean seenToBegin;

  private End failure = End.ROLLED_BACK;
  private volatile boolean ended;

  FollowedTransaction(
      NodeTransactions node,
      Transaction transaction,
      boolean seenToBegin,
      @Nullable OutboxJournal journal) {
    this.node = node;
    this.transaction = transaction;
    this.seenToBegin = seenToBegin;
    this.journal = journal;
  }

  boolean hasEnded() {
    return ended;
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void suspend() {
    node.current.remove();
  }

  @Override
  public void resume() {
    node.current.set(this);
  }

  @Override
  public void savepointRollback(Object savepoint) {
    transaction.savepointRolledBack();
  }

  @Override
  public void beforeCommit(boolean readOnly) {
    if (journal == null) {
      transaction.beforeCommit();
    } else {
      transaction.beforeCommit(journal::record);
    }
    // Spring reports a commit that broke off as rolled back, although it may still land.
    failure = End.UNKNOWN;
  }

  @Override
  public void afterCommit() {
    if (seenToBegin) {
      end(End.COMMITTED);
    }
  }

  @Override
  public void afterCompletion(int status) {
    node.current.remove();
    end(
        switch (status) {
          case STATUS_COMMITTED -> End.COMMITTED;
          case STATUS_ROLLED_BACK -> failure;
          default -> End.UNKNOWN;
        });
  }

  private void end(End end) {
    if (!ended) {
      ended = true;
      Confirmation confirmation = transaction.ended(end);
      if (journal != null && end == End.COMMITTED) {
        journal.committed(confirmation);
      }
    }
  }
}
