package dev.seawall.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isCurrentTransactionReadOnly;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.seawall.jdbc.Outbox;
import dev.seawall.spi.NodeControl;
import dev.seawall.spi.Transaction;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Tells one node what the calling thread has from Spring: a transaction, a connection or nothing.
 */
final class NodeTransactions {
  final List<Outbox> outboxes = new CopyOnWriteArrayList<>();
  final AtomicBoolean warnedOfOtherDatabase = new AtomicBoolean();

  // Each node has a state of its own for a transaction.
  @SuppressWarnings("ThreadLocalUsage")
  final ThreadLocal<@Nullable FollowedTransaction> current = new ThreadLocal<>();

  private final NodeControl node;

  private NodeTransactions(NodeControl node) {
    this.node = node;
  }

  static NodeTransactions install(NodeControl node) {
    NodeTransactions transactions = new NodeTransactions(node);
    node.findTransactionsWith(transactions::find);
    return transactions;
  }

  void began(long time) {
    FollowedTransaction followed = current.get();
    // A listener before ours may have used a cache, and so had the transaction followed already.
    if (followed == null || followed.hasEnded()) {
      follow(OptionalLong.of(time));
    }
  }

  private @Nullable Transaction find() {
    if (!isActualTransactionActive()) {
      // Under SUPPORTS or NOT_SUPPORTED, a connection stays with the thread once it has been used.
      boolean holdsConnection = isSynchronizationActive() && !getResourceMap().isEmpty();
      return holdsConnection ? node.connectionHolder(true) : null;
    }
    FollowedTransaction followed = current.get();
    if (!isSynchronizationActive() || (followed != null && followed.hasEnded())) {
      // A callback after the end. Spring gives the connection back only after the last of those.
      return node.connectionHolder(false);
    }
    return (followed == null ? follow(OptionalLong.empty()) : followed).transaction;
  }

  private FollowedTransaction follow(OptionalLong beganAt) {
    boolean readOnly = isCurrentTransactionReadOnly();
    FollowedTransaction followed =
        new FollowedTransaction(
            this,
            node.newTransaction(readOnly, beganAt),
            beganAt.isPresent(),
            readOnly || outboxes.isEmpty() ? null : new OutboxJournal(this));
    registerSynchronization(followed);
    current.set(followed);
    return followed;
  }
}
