package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static dev.seawall.Drill.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Drill.Member;
import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.RedisServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class RestartTest {
  @AutoClose final Drill drill = new Drill();

  @Test
  void restartWithAnAppendOnlyFileKeepsTheCacheWarm() {
    RedisServer redis = drill.own(RedisServer.startWithAof());
    Member a = drill.join(redis.uri());
    Member b = drill.join(redis.uri());
    assertThat(drill.change(a, 1)).isEqualTo(CONFIRMED);
    drill.fill(a);

    drill.recoverFrom(redis, redis::restart, a, b);

    int loads = drill.loadsToReadAll(b);
    System.out.printf("Restart with AOF: %d loads for %d keys%n", loads, Drill.KEYS.size());
    assertThat(loads).isLessThanOrEqualTo(Drill.KEYS.size() / 100);
    b.readsOnly(1, "new");
  }

  @Test
  void restartFromAnOldSnapshotBringsBackNoOldValue() {
    RedisServer redis = drill.own(RedisServer.start());
    Member a = drill.join(redis.uri());
    Member b = drill.join(redis.uri());
    drill.fill(a);
    drill.fill(b);
    Path snapshot = redis.snapshot();
    assertThat(
            a.cache()
                .updateAll(Drill.KEYS, () -> Drill.KEYS.forEach(k -> drill.rows.put(k, "new"))))
        .isEqualTo(CONFIRMED);

    redis.restartFrom(snapshot);

    b.readsOnly(1, "new");
    for (Member member : List.of(a, b, drill.join(redis.uri()))) {
      assertThat(member.cache().getAll(Drill.KEYS).values()).containsOnly("new");
    }
  }

  @Test
  void memberThatNeverChecksInCostsTheEntriesAndIsDropped() {
    RedisServer redis = drill.own(RedisServer.start());
    FaultProxy toA = drill.own(FaultProxy.to(redis));
    FaultProxy toB = drill.own(FaultProxy.to(redis));
    Member a = drill.join(toA.uri());
    Member b = drill.join(toB.uri());
    b.readsOnly(1, "old");
    Path snapshot = redis.snapshot();
    Drill.cutOff(toB);
    assertThat(drill.change(a, 1)).isEqualTo(CONFIRMED);
    Drill.cutOff(toA);

    redis.restartFrom(snapshot);
    toB.heal();

    b.readsOnly(1, "new");
    until("the silent member is dropped", () -> b.node().stats().members() == 1);
  }

  @Test
  void updateThatSpansARestartMarksItsKeyAgain() {
    RedisServer redis = drill.own(RedisServer.start());
    Member a = drill.join(redis.uri());
    Member b = drill.join(redis.uri());
    b.readsOnly(1, "old");

    Confirmation confirmation =
        a.cache()
            .update(
                1L,
                () -> {
                  drill.recoverFrom(redis, redis::restart, a, b);
                  assertThat(b.cache().get(1L)).isEqualTo("old");
                  drill.rows.put(1, "new");
                  assertThat(b.cache().get(1L)).isEqualTo("new");
                });

    assertThat(confirmation).isEqualTo(CONFIRMED);
    b.readsOnly(1, "new");
  }

  @Test
  void settingsMayChangeOnceEveryNodeHasStopped() {
    RedisServer redis = drill.own(RedisServer.start());
    Member first = drill.join(drill.builder(redis.uri()).partitions(4), options -> options);
    drill.fill(first);
    assertThatThrownBy(() -> drill.builder(redis.uri()).build())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("4 partitions", "1 partitions");
    first.node().close();

    Member second = drill.join(redis.uri());
    Drill.KEYS.forEach(key -> drill.rows.put(key, "new"));
    assertThat(second.cache().invalidateAll(Drill.KEYS)).isEqualTo(CONFIRMED);
    second.node().close();

    // Three of these partitions still hold what the first node left there.
    Member third = drill.join(drill.builder(redis.uri()).partitions(4), options -> options);
    assertThat(third.cache().getAll(Drill.KEYS).values()).containsOnly("new");
  }
}
