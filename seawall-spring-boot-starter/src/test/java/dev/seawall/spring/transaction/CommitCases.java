package dev.seawall.spring.transaction;

import static dev.seawall.spring.transaction.Stocks.Access.JDBC;
import static dev.seawall.spring.transaction.Stocks.Access.JPA;
import static dev.seawall.spring.transaction.Stocks.Access.MYBATIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_REPEATABLE_READ;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import java.util.List;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionTemplate;

/** Callbacks, flushes and faults while a transaction commits. */
abstract class CommitCases extends TwoNodes {
  private void inBeforeCommit(Runnable work) {
    TransactionSynchronization callback =
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            work.run();
          }
        };
    a.transaction(JDBC).executeWithoutResult(status -> registerSynchronization(callback));
  }

  private void inAfterCommit(Runnable body, Runnable work) {
    TransactionSynchronization callback =
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            work.run();
          }
        };
    TransactionTemplate transaction = a.transaction(JDBC);
    transaction.setIsolationLevel(ISOLATION_REPEATABLE_READ);
    transaction.executeWithoutResult(
        status -> {
          registerSynchronization(callback);
          body.run();
        });
  }

  /** The entity is flushed inside the commit, after every callback. */
  private void raiseAndEvictInFlush(long id, Runnable then) {
    a.transaction(JPA)
        .executeWithoutResult(
            status -> {
              Stock stock = a.stocks.entity(id);
              stock.amount++;
              stock.whenFlushed =
                  () -> {
                    a.stocks.evictAround(id, () -> {});
                    then.run();
                  };
            });
  }

  private void assertMarked(long id) {
    // Unless the key is marked, the first miss fills the cache for the second read.
    eventually().until(() -> !b.hits(id));
    elsewhere(() -> assertThat(b.hits(id)).as("cached again").isFalse());
  }

  @Test
  void writeInABeforeCommitCallbackIsMarkedAndThenDelivered() {
    long id = cachedRow();
    inBeforeCommit(
        () -> {
          a.stocks.raise(JDBC, id);
          assertMarked(id);
        });
    assertThat(b.amount(id)).isEqualTo(2);
    eventually().until(() -> b.hits(id));
  }

  @Test
  void evictionDuringTheFlushIsMarkedAndThenDelivered() {
    long id = cachedRow();
    raiseAndEvictInFlush(id, () -> assertMarked(id));
    assertThat(b.amount(id)).isEqualTo(2);
  }

  @Test
  void afterCommitCallbackFindsTheWriteConfirmedAndEvictsAtOnce() {
    long announced = cachedRow();
    long late = cachedRow();
    inAfterCommit(
        () -> {
          a.stocks.raise(JDBC, announced);
          a.stocks.write(JDBC, late);
        },
        () -> {
          assertThat(amountOnB(announced)).isEqualTo(2);
          a.stocks.evictAround(late, () -> {});
          assertThat(amountOnB(late)).isEqualTo(2);
        });
  }

  @Test
  void writeInAnAfterCommitCallbackIsSeenOnceTheConnectionCommitsIt() {
    long id = cachedRow();
    inAfterCommit(
        () -> {},
        () -> {
          a.stocks.raise(JDBC, id);
          assertThat(amountOnB(id)).isEqualTo(1);
        });
    assertThat(b.amount(id)).isEqualTo(2);
  }

  @Test
  void snapshotThatAnAfterCommitCallbackOpensIsNotCached() {
    long other = a.newRow();
    long id = a.newRow();
    inAfterCommit(
        () -> {},
        () -> {
          a.stocks.query(JDBC, other);
          elsewhere(() -> b.stocks.raiseAndCommit(JDBC, id));
          assertThat(a.amount(id)).isEqualTo(1);
        });
    assertThat(List.of(a.amount(id), b.amount(id))).containsOnly(2L);
  }

  @Test
  void commitSucceedsWhileRedisIsDownAndItsOldValueNeverReturns() {
    long id = cachedRow();
    redis.stop();
    try {
      a.stocks.raiseAndCommit(JPA, id);
      assertThat(a.amount(id)).isEqualTo(2);
    } finally {
      redis.restart();
    }
    // Once Redis serves one node what the other has loaded, it would serve the old value too.
    eventually()
        .until(
            () -> {
              long fresh = a.newRow();
              return a.amount(fresh) == 1 && b.hits(fresh);
            });
    assertThat(List.of(a.amount(id), b.amount(id))).containsOnly(2L);
  }

  @Test
  void outboxDeliversEveryFormOfWriteOfANodeThatIsCutOff() {
    List<LongConsumer> writes =
        List.of(
            id -> a.stocks.raiseAndCommit(JPA, id),
            id -> a.stocks.raiseAndCommit(MYBATIS, id),
            id -> a.transaction(JDBC).execute(status -> a.stocks.raiseAndPut(JDBC, id)),
            id ->
                a.stocks.evictAround(
                    id,
                    () -> a.transaction(JPA).executeWithoutResult(s -> a.stocks.write(JPA, id))),
            id -> inBeforeCommit(() -> a.stocks.raise(JDBC, id)),
            id -> raiseAndEvictInFlush(id, () -> {}));
    List<Long> ids = writes.stream().map(write -> cachedRow()).toList();
    long outsideTransactions = cachedRow();
    proxy.refuse();
    proxy.cut();
    try {
      a.stocks.raise(JDBC, outsideTransactions);
      for (int i = 0; i < ids.size(); i++) {
        writes.get(i).accept(ids.get(i));
      }
      eventually().untilAsserted(() -> assertThat(ids.stream().map(b::amount)).containsOnly(2L));
      assertThat(b.amount(outsideTransactions)).as("a write that has no row").isEqualTo(1);
      eventually().until(() -> b.sql().queryForList("SELECT id FROM seawall_outbox").isEmpty());
    } finally {
      proxy.heal();
    }
  }

  @Test
  void evictionInAReadOnlyTransactionNeedsNoOutboxRow() {
    long id = cachedRow();
    b.stocks.write(JDBC, id);
    TransactionTemplate transaction = a.transaction(JPA);
    transaction.setReadOnly(true);
    transaction.executeWithoutResult(status -> a.stocks.evictAround(id, () -> {}));
    assertThat(b.amount(id)).isEqualTo(2);
  }
}
