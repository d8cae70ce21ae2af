package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static dev.seawall.Confirmation.PENDING;
import static dev.seawall.Drill.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Drill.Member;
import dev.seawall.testkit.CapturedRequest;
import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.RedisServer;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class PendingWritesTest {
  @AutoClose final Drill drill = new Drill();
  final RedisServer redis = drill.own(RedisServer.start());
  final FaultProxy toA = drill.own(FaultProxy.to(redis));

  /** A node that reaches Redis directly, and has row 1 cached. */
  private Member readerOfTheOldRow() {
    Member reader = drill.join(redis.uri());
    reader.readsOnly(1, "old");
    return reader;
  }

  @Test
  void invalidationDuringALongOutageHoldsAfterwardsOnEveryNode() {
    List<Member> members = List.of(drill.join(redis.uri()), drill.join(redis.uri()));
    members.forEach(drill::fill);
    redis.stop();
    assertThat(drill.change(members.get(0), 1)).isEqualTo(PENDING);
    members.forEach(Member::awaitDegraded);
    Drill.throughout(
        Drill.lasting(1, 70),
        () -> members.forEach(member -> assertThat(member.cache().get(1L)).isEqualTo("new")));

    redis.restart();

    members.get(1).readsOnly(1, "new");
    members.get(0).readsOnly(1, "new");
    drill.join(redis.uri()).readsOnly(1, "new");
    assertThat(drill.loadsToReadAll(members.get(1))).as("the other rows stayed warm").isZero();
  }

  @Test
  void syncThatAFrozenRedisRunsLateDoesNotOpenAheadOfTheQueue() {
    FaultProxy toB = drill.own(FaultProxy.to(redis));
    Member a = drill.join(toA.uri());
    Member b = drill.join(toB.uri());
    b.readsOnly(1, "old");
    CapturedRequest sync = toA.capture("lease time");
    sync.awaitCaptured();
    Drill.cutOff(toA);
    Drill.cutOff(toB);
    assertThat(drill.change(a, 1)).isEqualTo(PENDING);
    until(
        "every lease has run out",
        () -> Long.parseLong(drill.state(redis, "latest")) < System.currentTimeMillis());

    sync.deliver();
    toB.heal();

    b.readsOnly(1, "new");
  }

  @Test
  void writerBypassesItsPendingKeyAndRetriesUntilItLands() {
    Member a = drill.join(toA.uri());
    Member b = readerOfTheOldRow();
    a.readsOnly(1, "old");
    Drill.cutOff(toA);

    assertThat(drill.change(a, 1)).isEqualTo(PENDING);
    assertThat(a.cache().invalidate(1L)).isEqualTo(PENDING);
    assertThat(a.node().stats().pendingKeys()).isOne();
    assertThat(a.cache().get(1L)).isEqualTo("new");
    toA.heal();

    a.readsOnly(1, "new");
    a.awaitDelivered();
    drill.awaitServing(a);
    b.readsOnly(1, "new");
  }

  @Test
  void writerDoesNotReadFromRedisWhatItCouldNotDeleteThere() {
    Member a = drill.join(redis.addUser("app", "secret", "~*", "&*", "+@all"));
    a.readsOnly(1, "old");
    // Reads and syncs still work, but a script that deletes fails.
    redis.call("ACL", "SETUSER", "app", "-del");

    assertThat(drill.change(a, 1)).isEqualTo(PENDING);
    assertThat(a.cache().get(1L)).isEqualTo("new");

    redis.call("ACL", "SETUSER", "app", "+del");
    a.readsOnly(1, "new");
  }

  @Test
  void queueThatOverflowsVoidsEveryEntryInstead() {
    Member a = drill.join(toA.uri());
    Member b = readerOfTheOldRow();
    Drill.cutOff(toA);
    assertThat(drill.change(a, 1)).isEqualTo(PENDING);

    assertThat(a.cache().invalidateAll(LongStream.range(1000, 102_000).boxed().toList()))
        .isEqualTo(PENDING);
    assertThat(a.node().stats().pendingKeys()).isLessThanOrEqualTo(100_000);
    assertThat(a.cache().get(1L)).isEqualTo("new");
    drill.recoverFrom(redis, toA::heal, a, b);

    b.readsOnly(1, "new");
    a.readsOnly(1, "new");
  }

  @Test
  void unconfirmedWriteIsRefusedOnRequest() {
    Member a = drill.join(drill.builder(toA.uri()), CacheBuilder::refuseUnconfirmedWrites);
    Drill.cutOff(toA);

    assertThatThrownBy(() -> drill.change(a, 1))
        .isInstanceOf(WriteRefusedException.class)
        .hasMessageContaining("rows");
    assertThat(a.cache().get(1L)).isEqualTo("old");

    toA.heal();
    drill.awaitServing(a);
    assertThat(drill.change(a, 1)).isEqualTo(CONFIRMED);
  }

  @Test
  void updateThatBeganInAnOutageIsConfirmedIfItEndsAfterIt() {
    Member a = drill.join(toA.uri());
    Member b = readerOfTheOldRow();
    Drill.cutOff(toA);

    Confirmation confirmation =
        a.cache()
            .update(
                1L,
                () -> {
                  toA.heal();
                  drill.awaitServing(a);
                  assertThat(b.cache().get(1L)).isEqualTo("old");
                  drill.rows.put(1, "new");
                });

    assertThat(confirmation).isEqualTo(CONFIRMED);
    b.readsOnly(1, "new");
  }

  @Test
  void updateThatEndsInAnOutageIsCoveredByItsMark() {
    Member a = drill.join(toA.uri());
    Member b = readerOfTheOldRow();

    Confirmation confirmation =
        a.cache()
            .update(
                1L,
                () -> {
                  Drill.cutOff(toA);
                  assertThat(b.cache().get(1L)).isEqualTo("old");
                  drill.rows.put(1, "new");
                });

    assertThat(confirmation).isEqualTo(PENDING);
    assertThat(b.cache().get(1L)).isEqualTo("new");
    toA.heal();
  }

  @Test
  void closeDeliversTheQueueIfRedisComesBackInTime() {
    Member a = drill.join(toA.uri());
    Member b = readerOfTheOldRow();
    Drill.cutOff(toA);
    assertThat(drill.change(a, 1)).isEqualTo(PENDING);

    toA.heal();
    a.node().close();

    drill.awaitServing(b);
    b.readsOnly(1, "new");
    until("the closed node has left", () -> b.node().stats().members() == 1);
  }

  @Test
  void closeWithAnUndeliveredQueueSaysSoAndCostsTheEntries() {
    Member a = drill.join(redis.uri());
    HealthLog log = drill.own(new HealthLog(drill));
    a.readsOnly(1, "old");
    redis.stop();
    assertThat(drill.change(a, 1)).isEqualTo(PENDING);

    a.node().close();
    redis.restart();

    assertThat(log.lines()).anyMatch(line -> line.contains("never took (1 key"));
    drill.join(redis.uri()).readsOnly(1, "new");
  }
}
