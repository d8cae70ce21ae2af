package dev.seawall.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BloomFilterTest {
  private static final long SCANNED = 1;
  private static final long INSERTED = 2;
  private static final long ABSENT = 3;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1_024, 50_000, 1_000_000})
  void builtFilterKnowsItsKeysAndFewOthers(int keys) {
    BloomFilter filter = filterOf(keys);
    assertThat(hashes(SCANNED, keys).allMatch(filter::mightContain)).isTrue();
    assertThat(falsePositives(filter)).isLessThan(0.0003);
    assertThat(filter.keys()).isBetween(keys - keys / 1_000L, (long) keys);
    assertThat(filter.bytes()).isLessThanOrEqualTo(3L * Math.max(1_024, keys));
    assertThat(filter.crowded()).isFalse();
  }

  @Test
  void updatesAreNotGrowth() {
    BloomFilter filter = filterOf(10_000);
    long keys = filter.keys();
    hashes(SCANNED, 10_000).forEach(filter::add);
    assertThat(filter.keys()).isEqualTo(keys);
    assertThat(filter.crowded()).isFalse();
  }

  @Test
  void crowdingIsReportedAfterSomeGrowthAndWellBeforeTheTarget() {
    BloomFilter filter = filterOf(100_000);
    hashes(INSERTED, 100_000).takeWhile(hash -> !filter.crowded()).forEach(filter::add);
    assertThat(filter.keys()).isBetween(115_000L, 125_000L);
    assertThat(falsePositives(filter)).isLessThan(0.0005);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void burstOfInsertsLosesNoKeyAndKeepsTheTarget(int scanned) {
    BloomFilter filter = filterOf(scanned);
    hashes(INSERTED, 2_000_000).forEach(filter::add);
    assertThat(hashes(SCANNED, scanned).allMatch(filter::mightContain)).isTrue();
    assertThat(hashes(INSERTED, 2_000_000).allMatch(filter::mightContain)).isTrue();
    assertThat(falsePositives(filter)).isLessThan(0.001);
    assertThat(filter.crowded()).isTrue();
  }

  @Test
  void extremeHashesAreKept() {
    long[] extremes = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE};
    BloomFilter.Builder builder = BloomFilter.builder();
    LongStream.of(extremes).forEach(builder::add);
    assertThat(LongStream.of(extremes).allMatch(builder.build()::mightContain)).isTrue();
  }

  @Test
  void addsThatRaceTheScanAndTheBuildReachTheFilter() throws InterruptedException {
    BloomFilter.Builder builder = BloomFilter.builder();
    CountDownLatch started = new CountDownLatch(1);
    CompletableFuture<BloomFilter> built = new CompletableFuture<>();
    CompletableFuture<Long> logged =
        CompletableFuture.supplyAsync(
            () -> {
              SplittableRandom random = new SplittableRandom(INSERTED);
              long count = 0;
              for (; !built.isDone(); count++) {
                builder.add(random.nextLong());
                started.countDown();
              }
              builder.add(random.nextLong());
              return count + 1;
            });
    started.await();
    hashes(SCANNED, 200_000).forEach(builder::add);
    BloomFilter filter = builder.build();
    built.complete(filter);

    assertThat(hashes(INSERTED, logged.join()).allMatch(filter::mightContain)).isTrue();
    assertThat(hashes(SCANNED, 200_000).allMatch(filter::mightContain)).isTrue();
    assertThat(builder.count()).isEqualTo(200_000 + logged.join());
    assertThatIllegalStateException().isThrownBy(builder::build);
  }

  private static BloomFilter filterOf(int keys) {
    BloomFilter.Builder builder = BloomFilter.builder();
    hashes(SCANNED, keys).forEach(builder::add);
    return builder.build();
  }

  private static double falsePositives(BloomFilter filter) {
    return (double) hashes(ABSENT, 1_000_000).filter(filter::mightContain).count() / 1_000_000;
  }

  private static LongStream hashes(long seed, long count) {
    return new SplittableRandom(seed).longs(count);
  }
}
