package dev.seawall.spring.transaction;

import static dev.seawall.spring.transaction.Stocks.Access.JDBC;
import static dev.seawall.spring.transaction.Stocks.Access.JPA;
import static dev.seawall.spring.transaction.TwoNodes.elsewhere;
import static dev.seawall.spring.transaction.TwoNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.spring.Callers;
import dev.seawall.testkit.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.servlet.Filter;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Requests on A whose Hibernate session outlives their transactions, and writes on B. */
class OpenInViewTest {
  enum Within {
    NO_TRANSACTION,
    READ_ONLY,
    READ_WRITE
  }

  private static RedisServer redis;
  private static Application a;
  private static Application b;

  @BeforeAll
  static void start() {
    redis = RedisServer.startWithAof();
    String database = "jdbc:h2:mem:open-in-view";
    b = new Application(database, redis.uri(), Application.WITHOUT_JPA);
    a = new Application(database, redis.uri(), "spring.jpa.hibernate.ddl-auto=none");
    a.awaitReady();
    b.awaitReady();
  }

  @AfterAll
  static void stop() {
    a.close();
    b.close();
    redis.close();
  }

  @ParameterizedTest
  @EnumSource
  void entityFromBeforeAnotherNodesWriteIsNotStored(Within within) throws Exception {
    long id = a.newRow();
    request(() -> readAcrossAWrite(within, id));
    assertThat(a.amount(id)).isEqualTo(2);
    assertThat(b.amount(id)).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void contextOfUnknownAgeStoresNothing(Within within) {
    long id = a.newRow();
    inView(() -> readAcrossAWrite(within, id));
    assertThat(a.amount(id)).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void requestThatHasReadEntitiesStillFillsTheCache(Within within) {
    eventually()
        .until(
            () -> {
              long id = a.newRow();
              request(
                  () -> {
                    a.stocks.entity(id);
                    cachedRead(within, id);
                  });
              return b.hits(id);
            });
  }

  @Test
  void putOfAnEntityFromBeforeAnotherNodesWriteIsNotStored() throws Exception {
    long id = a.newRow();
    Cache stocks = a.context.getBean(CacheManager.class).getCache("stocks");
    request(
        () -> {
          a.stocks.entity(id);
          elsewhere(() -> b.stocks.raiseAndCommit(JDBC, id));
          stocks.put(id, a.stocks.entity(id).amount);
        });
    assertThat(stocks.get(id, () -> a.stocks.query(JDBC, id))).isEqualTo(2);
  }

  @Test
  void requestsWithEmptyContextsShareOneSlowLoad() throws Exception {
    long id = a.newRow();
    Cache stocks = a.context.getBean(CacheManager.class).getCache("stocks");
    AtomicInteger loads = new AtomicInteger();
    CountDownLatch arrived = new CountDownLatch(256);
    Callable<Long> load =
        () -> {
          loads.incrementAndGet();
          arrived.await();
          // Longer than the holder of a connection would wait for it.
          Thread.sleep(300);
          return a.stocks.query(JPA, id);
        };
    Callers<Boolean> requests =
        Callers.start(
            256,
            () -> {
              request(
                  () -> {
                    arrived.countDown();
                    assertThat(stocks.get(id, load)).isEqualTo(1);
                  });
              return true;
            });
    assertThat(requests.outcomes()).containsOnly(true);
    assertThat(loads).hasValue(1);
  }

  @Test
  void outboxHasMeters() {
    MeterRegistry meters = b.context.getBean(MeterRegistry.class);
    assertThat(meters.get("seawall.outbox.failing").tag("outbox", "seawallOutbox").gauge().value())
        .isZero();
  }

  private static void readAcrossAWrite(Within within, long id) {
    a.stocks.entity(id);
    elsewhere(() -> b.stocks.raiseAndCommit(JDBC, id));
    assertThat(cachedRead(within, id)).as("the context's own entity").isEqualTo(1);
  }

  private static long cachedRead(Within within, long id) {
    if (within == Within.NO_TRANSACTION) {
      return a.stocks.amount(JPA, id);
    }
    TransactionTemplate transaction = a.transaction(JPA);
    transaction.setReadOnly(within == Within.READ_ONLY);
    return transaction.execute(status -> a.stocks.amount(JPA, id));
  }

  private static void request(Runnable handler) throws Exception {
    a.context.getBean(Filter.class).doFilter(null, null, (request, response) -> inView(handler));
  }

  /** Binds a context as Spring's OpenEntityManagerInViewInterceptor does. */
  private static void inView(Runnable handler) {
    EntityManagerFactory factory = a.context.getBean(EntityManagerFactory.class);
    try (EntityManager context = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(context));
      handler.run();
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }
  }
}
