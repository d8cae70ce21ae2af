package dev.seawall.demo.drill;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class TallyTest {
  private final AtomicBoolean outage = new AtomicBoolean();
  private final Tally tally = new Tally(Small.scale(Duration.ofSeconds(1)), outage::get);

  @Test
  void aRequestThatThrowsIsAnError() {
    tally.arrive(() -> false).run();
    tally
        .arrive(
            () -> {
              throw new IllegalStateException();
            })
        .run();

    assertThat(tally.figures(0).requests()).isEqualTo(2);
    assertThat(tally.figures(0).errors()).isOne();
  }

  @Test
  void aRequestThatWaitedTooLongIsAnErrorAndDoesNotRun() {
    Scale impatient = new Scale(1, Duration.ofSeconds(1), Duration.ofNanos(-1), Map.of());
    Tally late = new Tally(impatient, outage::get);

    late.arrive(() -> true).run();

    assertThat(late.figures(0).errors()).isOne();
    assertThat(late.figures(0).staleReads()).isZero();
  }

  @Test
  void aStaleReadIsAlwaysCountedAndIsAFaultUnlessRedisWasOut() {
    outage.set(true);
    tally.arrive(() -> true).run();
    assertThat(sample().seawall().staleReads()).isOne();
    assertThat(sample().fault()).isEmpty();
    assertThat(sample().remark()).isPresent();

    outage.set(false);
    tally.arrive(() -> true).run();
    assertThat(sample().fault()).contains("1 stale reads");
  }

  private Sample sample() {
    return new Sample(1, false, tally.figures(0), tally.figures(0));
  }
}
