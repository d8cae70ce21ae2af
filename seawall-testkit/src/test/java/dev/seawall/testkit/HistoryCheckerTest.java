package dev.seawall.testkit;

import static dev.seawall.testkit.Operation.Kind.ATTEMPT;
import static dev.seawall.testkit.Operation.Kind.CONFIRMED_INVALIDATE;
import static dev.seawall.testkit.Operation.Kind.CONFIRMED_UPDATE;
import static dev.seawall.testkit.Operation.Kind.PENDING_INVALIDATE;
import static dev.seawall.testkit.Operation.Kind.PENDING_UPDATE;
import static dev.seawall.testkit.Operation.Kind.READ;
import static dev.seawall.testkit.Violation.Kind.INVERSION;
import static dev.seawall.testkit.Violation.Kind.STALE_READ;
import static dev.seawall.testkit.Violation.Kind.UNWRITTEN_VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class HistoryCheckerTest {
  private static Operation op(Operation.Kind kind, long version, long start, long end) {
    return new Operation(kind, 7, version, start, end);
  }

  private static List<Violation.Kind> violations(Operation... operations) {
    return HistoryChecker.check(List.of(operations)).violations().stream()
        .map(Violation::kind)
        .toList();
  }

  @Test
  void oldVersionAfterAConfirmedWriteIsStale() {
    Operation write = op(CONFIRMED_INVALIDATE, 1, 10, 20);
    Operation read = op(READ, 0, 21, 22);

    assertThat(HistoryChecker.check(List.of(read, write)).violations())
        .containsExactly(new Violation(STALE_READ, read, write));
  }

  @Test
  void olderWriteThatIsConfirmedLaterDoesNotExcuseAStaleRead() {
    assertThat(
            violations(
                op(CONFIRMED_UPDATE, 1, 10, 40),
                op(CONFIRMED_UPDATE, 2, 20, 30),
                op(READ, 1, 50, 60)))
        .containsExactly(STALE_READ);
  }

  @Test
  void readsThatOverlapAWriteAndEachOtherMaySeeEitherVersion() {
    assertThat(violations(op(CONFIRMED_UPDATE, 1, 10, 20), op(READ, 1, 5, 15), op(READ, 0, 14, 30)))
        .isEmpty();
  }

  @Test
  void writeToOneKeyPromisesNothingForAnother() {
    assertThat(violations(op(CONFIRMED_UPDATE, 1, 10, 20), new Operation(READ, 8, 0, 30, 40)))
        .isEmpty();
  }

  @Test
  void unconfirmedWritesPromiseNothing() {
    for (Operation.Kind kind : List.of(ATTEMPT, PENDING_UPDATE, PENDING_INVALIDATE)) {
      assertThat(violations(op(kind, 1, 10, 20), op(READ, 1, 30, 40), op(READ, 0, 50, 60)))
          .isEmpty();
    }
  }

  @Test
  void versionThatNoWriteHadBegunIsReported() {
    assertThat(violations(op(CONFIRMED_UPDATE, 1, 10, 20), op(READ, 1, 1, 9), op(READ, 2, 30, 40)))
        .containsExactly(UNWRITTEN_VERSION, UNWRITTEN_VERSION);
  }

  @Test
  void readsMayGoBackDuringAnInvalidateButNotDuringAnUpdate() {
    Operation newer = op(READ, 1, 20, 30);
    Operation older = op(READ, 0, 40, 50);

    assertThat(violations(op(CONFIRMED_INVALIDATE, 1, 10, 90), newer, older)).isEmpty();
    assertThat(violations(op(CONFIRMED_UPDATE, 1, 10, 90), newer, older))
        .containsExactly(INVERSION);
  }

  @Test
  void oneStaleReadIsFoundAmongAMillionLegalOperations() {
    SplittableRandom random = new SplittableRandom(1);
    long[] versions = new long[100];
    List<Operation> operations = new ArrayList<>();
    for (int time = 0; time < 1_000_000; time++) {
      int key = random.nextInt(versions.length);
      Operation.Kind kind = random.nextInt(20) == 0 ? CONFIRMED_UPDATE : READ;
      versions[key] += kind == READ ? 0 : 1;
      operations.add(
          new Operation(
              kind,
              key,
              versions[key],
              time - random.nextLong(5000),
              time + random.nextLong(5000)));
    }
    Operation stale = op(READ, versions[7] - 1, 2_000_000, 2_000_001);
    operations.add(0, stale);

    assertThat(HistoryChecker.check(operations).violations())
        .extracting(Violation::read)
        .containsExactly(stale);
  }
}
