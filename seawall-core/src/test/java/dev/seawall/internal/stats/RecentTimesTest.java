package dev.seawall.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RecentTimesTest {
  private final RecentTimes times = new RecentTimes();

  @Test
  void emptyIsZero() {
    assertThat(times.percentile(0.99)).isZero();
  }

  @Test
  void percentilesAreOverWhatWasRecorded() {
    LongStream.range(0, 100).forEach(i -> times.record(99 - i));
    assertThat(times.percentile(0)).hasNanos(0);
    assertThat(times.percentile(0.5)).hasNanos(49);
    assertThat(times.percentile(0.99)).hasNanos(98);
    assertThat(times.percentile(1)).hasNanos(99);
  }

  @Test
  void onlyTheLast1024Count() {
    LongStream.rangeClosed(1, 5_000).forEach(times::record);
    assertThat(times.percentile(0)).hasNanos(5_000 - 1_023);
  }

  @Test
  void percentageInPlaceOfAShareIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> times.percentile(99));
  }
}
