package dev.seawall.jdbc;

import static dev.seawall.jdbc.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.Hold;
import dev.seawall.testkit.NodeProcess;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writers and relays in JVMs of their own, ended with SIGKILL. */
@Execution(ExecutionMode.CONCURRENT)
class KilledNodeTest {
  private static final int KILLS_PER_DATABASE = Boolean.getBoolean("seawall.long") ? 100 : 2;
  private static final List<Long> IDS = LongStream.rangeClosed(1, 60).boxed().toList();

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void commitOfAWriterThatIsCutOffAndKilledReachesTheOthers(Database database) throws Exception {
    try (Shop shop = new Shop(database)) {
      shop.startOutbox(Shop.B);
      FaultProxy proxy = shop.own(FaultProxy.to(Shop.REDIS));
      NodeProcess writer = shop.own(DoomedNode.start(shop, proxy, true));
      shop.warm(1);
      cutOff(proxy);
      long sent = System.nanoTime();
      assertThat(writer.ask("1")).isEqualTo("PENDING");
      writer.kill();
      eventually().until(() -> shop.remote.get(1L) == 2);
      System.out.printf(
          "%s: new value served %d ms after the write began%n",
          database, Duration.ofNanos(System.nanoTime() - sent).toMillis());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void killsAtRandomPointsLoseNoInvalidation(Database database) throws Exception {
    try (Shop shop = new Shop(database)) {
      Outbox relay = shop.startOutbox(Shop.B);
      Random random = new Random(database.name().hashCode());
      for (int kill = 0; kill < KILLS_PER_DATABASE; kill++) {
        killAWriter(shop, random, true, kill % 4 == 3);
        eventually().untilAsserted(() -> assertThat(staleKeys(shop)).isEmpty());
        // So that the next round's losses cannot be covered by this round's rows.
        eventually().until(() -> shop.outboxRows().isEmpty());
      }
      System.out.printf(
          "%s: %d kills, %d rows relayed, none lost%n",
          database, KILLS_PER_DATABASE, relay.stats().relayedRows());
    }
  }

  @Test
  void withoutTheOutboxTheSameKillLeavesOldValues() throws Exception {
    try (Shop shop = new Shop(Database.MARIADB)) {
      shop.startOutbox(Shop.B);
      killAWriter(shop, new Random(1), false, false);
      eventually().during(Duration.ofSeconds(2)).until(() -> !staleKeys(shop).isEmpty());
    }
  }

  /** Each key is written once, so that no later invalidation can make up for a lost one. */
  private static void killAWriter(
      Shop shop, Random random, boolean outbox, boolean startsConnected) {
    try (FaultProxy proxy = FaultProxy.to(Shop.REDIS)) {
      if (!startsConnected) {
        proxy.refuse();
      }
      try (NodeProcess writer = DoomedNode.start(shop, proxy, outbox)) {
        shop.remote.getAll(IDS);
        writer.send("" + IDS.size());
        int writes = 1 + random.nextInt(IDS.size() / 2);
        int cutAfter = random.nextInt(writes + 1);
        for (int write = 0; write < writes; write++) {
          if (write == cutAfter) {
            cutOff(proxy);
          }
          writer.readLine();
        }
        // Not a wait for anything: it moves the kill to a random point of a later transaction.
        LockSupport.parkNanos(random.nextInt(3_000_000));
        writer.kill();
      }
    }
  }

  private static void cutOff(FaultProxy proxy) {
    proxy.refuse();
    proxy.cut();
  }

  private static List<Long> staleKeys(Shop shop) throws SQLException {
    Map<Long, Long> cached = shop.remote.getAll(IDS);
    List<Long> versions = shop.numbers("SELECT version FROM " + shop.name + " ORDER BY id");
    return IDS.stream()
        .filter(id -> !cached.get(id).equals(versions.get(id.intValue() - 1)))
        .toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void rowThatCommitsAfterAHigherOneSurvivesTheDeathOfItsRelay(Database database) throws Exception {
    try (Shop shop = new Shop(database)) {
      FaultProxy proxy = shop.own(FaultProxy.to(Shop.REDIS));
      NodeProcess relay = shop.own(DoomedNode.start(shop, proxy, true));
      shop.warm(1, 2);
      Connection slow = shop.begin();
      shop.raiseAndLeave(slow, 1, 10);
      Connection quick = shop.begin();
      shop.raiseAndLeave(quick, 2, 11);
      quick.commit();
      eventually().until(() -> shop.remote.get(2L) == 2 && shop.outboxRows().isEmpty());

      Hold delivery = proxy.holdRequestsFrom(shop.name + ":1");
      slow.commit();
      delivery.awaitHeld();
      relay.kill();
      assertThat(shop.remote.get(1L)).isEqualTo(1);
      assertThat(shop.outboxRows()).containsExactly(10L);

      shop.startOutbox(Shop.B);
      eventually().until(() -> shop.remote.get(1L) == 2 && shop.outboxRows().isEmpty());
    }
  }
}
