package dev.seawall.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadLeaseTest {
  private final ReadLease lease = new ReadLease(0);

  @Test
  void aRenewalAfterALapseDoesNotCoverAReadThatBeganInTheGap() {
    lease.extend(0, 100);

    lease.extend(200, 300);

    assertThat(lease.covers(150)).isFalse();
    assertThat(lease.covers(250)).isTrue();
    assertThat(lease.covers(300)).isFalse();
  }

  @Test
  void aRenewalInTimeKeepsCoveringEarlierReads() {
    lease.extend(0, 100);

    lease.extend(90, 190);

    assertThat(lease.covers(50)).isTrue();
    assertThat(lease.covers(150)).isTrue();
  }
}
