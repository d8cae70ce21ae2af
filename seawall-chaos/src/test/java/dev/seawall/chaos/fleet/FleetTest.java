package dev.seawall.chaos.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.chaos.check.Findings;
import dev.seawall.chaos.check.Ledger;
import dev.seawall.chaos.node.Counts;
import dev.seawall.chaos.node.Keys;
import dev.seawall.testkit.MariaDbServer;
import dev.seawall.testkit.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetTest {
  @AutoClose private static final MariaDbServer database = MariaDbServer.start();

  @TempDir Path folder;

  private final Findings findings = new Findings();

  @Test
  void aMillionOperationsSeeNoOldValueWhereCacheAsideDoes() {
    Findings ofAside = new Findings();
    Counts aside = rush(true, 1, ofAside);
    Counts seawall = rush(false, 10, findings);
    System.out.println("Seawall: " + seawall + ", excused " + findings.excuses());
    System.out.println("Cache-aside: " + aside + ", " + ofAside.violations() + " violations");

    assertThat(ofAside.firstViolations()).anyMatch(text -> text.startsWith("P1: STALE_READ"));
    assertThat(findings.firstViolations()).isEmpty();
    assertThat(seawall.get(Counts.OPERATIONS)).isEqualTo(1_000_000);
    assertThat(findings.checks().get("P1: reads")).isEqualTo(seawall.get(Counts.READS));
    assertThat(seawall.get(Counts.LOCAL_HITS)).isPositive();
    assertThat(seawall.get(Counts.REDIS_HITS)).isPositive();
    assertThat(seawall.hitRatio()).isGreaterThanOrEqualTo(aside.hitRatio() / 2);
  }

  /** Each round is 100,000 operations. */
  private Counts rush(boolean cacheAside, int rounds, Findings into) {
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = start(cacheAside, redis, into)) {
      for (int round = 0; round < rounds; round++) {
        fleet.askAll("rush " + 100_000 / Fleet.SIZE);
        fleet.endRound();
      }
      return fleet.counts();
    }
  }

  @Test
  void aWriterKilledBetweenCommitAndReleaseLeavesNoOldValue() {
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = start(false, redis, findings)) {
      long key = Keys.reserved(0);
      String old = fleet.member(0).ask("update " + key);
      for (int i = 0; i < Fleet.SIZE; i++) {
        awaitLocalHit(fleet.member(i), key, old);
      }

      long committed = fleet.killInsideUpdate(0, key);

      assertThat(committed).isGreaterThan(Long.parseLong(old));
      assertThat(fleet.askAll("read " + key)).containsOnly("" + committed);
    }
  }

  @Test
  void aReaderFrozenPastItsLeaseServesNoOldValueWhenItWakes() {
    try (RedisServer redis = RedisServer.start(RedisServer.BEHIND_PROXY);
        Fleet fleet = start(false, redis, findings)) {
      long key = Keys.reserved(0);
      Member writer = fleet.member(0);
      Member reader = fleet.member(1);
      awaitLocalHit(reader, key, writer.ask("update " + key));

      reader.process().freeze();
      // With no invalidation waiting in its socket, only its lease can stop the reader.
      redis.proxy().thatSent(reader.name()).blackHole();
      long confirmed = writer.counts().get(Counts.CONFIRMED);
      String[] latest = {""};
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                latest[0] = writer.ask("update " + key);
                return writer.counts().get(Counts.CONFIRMED) > confirmed;
              });
      reader.tell("read " + key);
      reader.process().thaw();

      assertThat(reader.answer()).isEqualTo(latest[0]);
    }
  }

  private static void awaitLocalHit(Member node, long key, String version) {
    long before = node.counts().get(Counts.LOCAL_HITS);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                node.ask("read " + key).equals(version)
                    && node.counts().get(Counts.LOCAL_HITS) > before);
  }

  private Fleet start(boolean cacheAside, RedisServer redis, Findings into) {
    Fleet fleet =
        new Fleet(
            new Launch(cacheAside, redis.uri(), database.jdbcUrl(), folder, 1, List.of()),
            new Ledger(into));
    fleet.settle();
    return fleet;
  }
}
