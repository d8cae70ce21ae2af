package dev.seawall.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isCurrentTransactionReadOnly;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.seawall.jdbc.Outbox;
import dev.seawall.spi.NodeControl;
import dev.seawall.spi.Transaction;
import dev.seawall.spring.transaction.PersistenceContexts.Holding;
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

  /** {@code holder} was made at the start, so its snapshot dates from then. */
  private record Request(long startedAt, Transaction holder) {}

  // Each node has a holder of its own for a request.
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<@Nullable Request> request = new ThreadLocal<>();

  private final NodeControl node;

  private NodeTransactions(NodeControl node) {
    this.node = node;
  }

  static NodeTransactions install(NodeControl node) {
    NodeTransactions transactions = new NodeTransactions(node);
    node.findTransactionsWith(transactions::find);
    return transactions;
  }

  void requestStarted() {
    request.set(new Request(System.nanoTime(), node.connectionHolder(true)));
  }

  void requestEnded() {
    request.remove();
  }

  void began(long time) {
    FollowedTransaction followed = current.get();
    // A listener before ours may have used a cache, and so had the transaction followed already.
    if (followed == null || followed.hasEnded()) {
      follow(true, oldestRead(time));
    }
  }

  /** A transaction that takes over a persistence context also sees what that has read before. */
  private OptionalLong oldestRead(long beganAt) {
    if (PersistenceContexts.holding() != Holding.ENTITIES) {
      return OptionalLong.of(beganAt);
    }
    Request around = request.get();
    return around == null ? OptionalLong.empty() : OptionalLong.of(around.startedAt());
  }

  private @Nullable Transaction outsideTransaction() {
    Holding contexts = PersistenceContexts.holding();
    if (contexts == Holding.ENTITIES) {
      Request around = request.get();
      return around == null ? node.connectionHolder(false) : around.holder();
    }
    // Under SUPPORTS or NOT_SUPPORTED, a connection stays with the thread once it has been used.
    boolean holdsConnection =
        contexts == Holding.CONNECTION
            || (isSynchronizationActive() && !getResourceMap().isEmpty());
    return holdsConnection ? node.connectionHolder(true) : null;
  }

  private @Nullable Transaction find() {
    if (!isActualTransactionActive()) {
      return outsideTransaction();
    }
    FollowedTransaction followed = current.get();
    if (!isSynchronizationActive() || (followed != null && followed.hasEnded())) {
      // A callback after the end. Spring gives the connection back only after the last of those.
      return node.connectionHolder(false);
    }
    return (followed == null ? follow(false, OptionalLong.empty()) : followed).transaction;
  }

  private FollowedTransaction follow(boolean seenToBegin, OptionalLong oldestRead) {
    boolean readOnly = isCurrentTransactionReadOnly();
    FollowedTransaction followed =
        new FollowedTransaction(
            this,
            node.newTransaction(readOnly, oldestRead),
            seenToBegin,
            readOnly || outboxes.isEmpty() ? null : new OutboxJournal(this));
    registerSynchronization(followed);
    current.set(followed);
    return followed;
  }
}
