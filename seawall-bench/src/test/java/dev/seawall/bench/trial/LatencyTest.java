package dev.seawall.bench.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class LatencyTest {
  @Test
  void aStallCountsAgainstEveryOperationThatWasDueDuringIt() {
    Latency latency =
        Latency.paced(
            100, Duration.ofMillis(1), i -> Crowd.pause(Duration.ofMillis(i == 0 ? 100 : 0)));

    assertThat(latency.micros(50)).isGreaterThan(45_000);
  }
}
