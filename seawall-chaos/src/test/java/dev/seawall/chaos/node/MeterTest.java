package dev.seawall.chaos.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MeterTest {
  private final List<String> notes = new ArrayList<>();
  private final Meter meter = new Meter(notes::add);

  private int nestLoads(int depth) {
    return depth == 0 ? 0 : meter.load(() -> nestLoads(depth - 1));
  }

  @Test
  void oneLoadMoreThanTheGuardAllowsIsNoted() {
    nestLoads(16);
    assertThat(notes).isEmpty();

    nestLoads(17);
    assertThat(notes).containsExactly("P4: 17 loads ran at once");
  }

  @Test
  void anErrorThatReachesACallerIsNoted() {
    meter.call("get", () -> CompletableFuture.failedFuture(new IOException("reset")).join());

    assertThat(notes).singleElement().asString().startsWith("P5: get threw java.io.IOException");
  }

  @Test
  void aCallThatOutlastsFiveSecondsIsNotedOnce() {
    meter.call("get", () -> IntStream.range(0, 100).forEach(i -> meter.tick()));
    assertThat(notes).isEmpty();

    meter.call("get", () -> IntStream.range(0, 200).forEach(i -> meter.tick()));
    assertThat(notes).singleElement().asString().startsWith("P5: get hangs");
  }
}
