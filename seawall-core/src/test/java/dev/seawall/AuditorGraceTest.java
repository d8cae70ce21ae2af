package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AuditorGraceTest {
  private final ManualClock clock = new ManualClock();
  private final Rows rows = new Rows();

  @Test
  void flagThatFlipsBackAndForthGetsItsFullGraceEachTime() throws Exception {
    try (Fleet fleet = new Fleet()) {
      rows.put(1, "off");
      Cache<Long, String> cache = Fleet.rows(clock.node(fleet)).audit(1).build(rows::find);
      cache.get(1L, id -> "on");
      passASecond(cache, 1);
      rows.put(1, "on");
      cache.invalidate(1L);
      cache.get(1L);
      for (int checks = 2; checks <= 4; checks++) {
        passASecond(cache, checks);
      }

      // Its announcement is still on the way when the first difference comes up for judgement.
      rows.put(1, "off");
      passASecond(cache, 5);
      rows.put(2, "other");
      cache.get(2L);
      clock.advance(Duration.ofSeconds(1));
      await()
          .until(
              () -> {
                clock.advance(Duration.ofMillis(50));
                return cache.stats().audit().checks() >= 6;
              });
      assertThat(cache.stats().audit().mismatches()).isZero();
    }
  }

  private void passASecond(Cache<Long, String> cache, int checks) {
    clock.advance(Duration.ofSeconds(1));
    await().until(() -> cache.stats().audit().checks() >= checks);
  }
}
