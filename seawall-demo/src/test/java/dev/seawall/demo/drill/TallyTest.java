package dev.seawall.demo.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.demo.stage.Ledger.Missed;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TallyTest {
  private final Tally tally = new Tally(Small.scale(Duration.ofSeconds(1)));

  @Test
  void aRequestThatThrowsIsAnError() {
    tally.arrive(() -> Missed.NONE).run();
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
    Tally late = new Tally(impatient);

    late.arrive(() -> Missed.CONFIRMED).run();

    assertThat(late.figures(0).errors()).isOne();
    assertThat(late.figures(0).staleReads()).isZero();
  }

  @Test
  void aStaleReadIsAlwaysCountedAndIsAFaultUnlessItMissedOnlyUnconfirmedSales() {
    tally.arrive(() -> Missed.UNCONFIRMED).run();
    assertThat(sample().seawall().staleReads()).isOne();
    assertThat(sample().fault()).isEmpty();
    assertThat(sample().remark()).isPresent();

    tally.arrive(() -> Missed.CONFIRMED).run();
    assertThat(sample().fault()).contains("1 stale reads");
  }

  private Sample sample() {
    return new Sample(1, false, tally.figures(0), tally.figures(0));
  }
}
