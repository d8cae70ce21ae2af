package dev.seawall.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MockClock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
  private final MockClock clock = new MockClock();
  private final Snapshots<Integer> snapshots =
      new Snapshots<>(new AtomicInteger()::incrementAndGet, clock);
  private final List<DoubleSupplier> meters =
      Stream.generate(() -> snapshots.meter(number -> number)).limit(3).toList();

  @Test
  void eachScrapeTakesOneSnapshot() {
    assertThat(meters.stream().map(DoubleSupplier::getAsDouble)).containsOnly(1.0);
    assertThat(meters.stream().map(DoubleSupplier::getAsDouble)).containsOnly(2.0);
  }

  @Test
  void oldSnapshotIsNotGivenToAnotherMeter() {
    assertThat(meters.get(0).getAsDouble()).isEqualTo(1);
    clock.add(Snapshots.MAX_AGE.plusMillis(1));
    assertThat(meters.get(1).getAsDouble()).isEqualTo(2);
  }
}
