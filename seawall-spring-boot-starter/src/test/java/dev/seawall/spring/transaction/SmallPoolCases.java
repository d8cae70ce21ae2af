package dev.seawall.spring.transaction;

import static dev.seawall.spring.transaction.Stocks.Access.JDBC;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;

abstract class SmallPoolCases extends TwoNodes {
  private static final int THREADS = 64;

  /** A pool timeout or a refusal would come out of a read as an exception. */
  @Test
  void threadsInAndOutOfTransactionsMissTheSameKeysOnTwoConnections() throws Exception {
    List<Long> ids = Stream.generate(a::newRow).limit(6).toList();
    CyclicBarrier together = new CyclicBarrier(THREADS);
    List<Callable<Long>> readers = new ArrayList<>();
    for (int n = 0; n < THREADS; n++) {
      int thread = n;
      readers.add(
          () -> {
            long sum = 0;
            for (long id : ids) {
              meet(together);
              sum += thread % 2 == 0 ? b.amount(id) : amountWithAConnection(thread / 2, id);
            }
            return sum;
          });
    }
    assertThat(runTogether(readers)).containsOnly((long) ids.size());
  }

  private long amountWithAConnection(int thread, long id) {
    TransactionTemplate transaction = b.transaction(PROPAGATION_REQUIRED);
    transaction.setReadOnly(thread % 2 == 0);
    return transaction.execute(status -> b.amount(id));
  }

  @Test
  void holdersOfTheWholePoolDoNotWaitForALoadThatNeedsIt() throws Exception {
    for (int propagation : List.of(PROPAGATION_REQUIRED, PROPAGATION_SUPPORTS)) {
      long id = a.newRow();
      int loads = b.stocks.loads();
      CyclicBarrier poolIsEmpty = new CyclicBarrier(3);
      Callable<Long> holder =
          () ->
              b.transaction(propagation)
                  .execute(
                      status -> {
                        b.stocks.query(JDBC, id);
                        meet(poolIsEmpty);
                        eventually().until(() -> b.stocks.loads() > loads);
                        return b.amount(id);
                      });
      Callable<Long> leader =
          () -> {
            meet(poolIsEmpty);
            return b.amount(id);
          };
      assertThat(runTogether(List.of(holder, holder, leader))).containsOnly(1L);
    }
  }

  private static List<Long> runTogether(List<Callable<Long>> tasks) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Long> results = new ArrayList<>();
      for (Future<Long> result : threads.invokeAll(tasks)) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }

  private static void meet(CyclicBarrier barrier) {
    try {
      barrier.await(60, SECONDS);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
