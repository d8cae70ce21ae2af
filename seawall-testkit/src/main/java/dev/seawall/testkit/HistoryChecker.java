package dev.seawall.testkit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks recorded operations against the promise that no read is stale after a confirmed write.
 *
 * <p>Since versions rise per key, no search over orderings is needed: one sweep through time keeps
 * the highest version that a read starting now must see.
 *
 * <p>Reads are also checked against each other on keys that are written only through {@code
 * update}. A version whose update was not confirmed, or never returned, is exempt from that: its
 * write mark may not have reached the other nodes, which then rightly serve the old value.
 */
public final class HistoryChecker {
  /**
   * The outcome of a check. A test should also assert on the counts, since an empty history has no
   * violations.
   */
  public record Report(long reads, long confirmedWrites, List<Violation> violations) {
    /** Returns the number of violations of one kind. */
    public long count(Violation.Kind kind) {
      return violations.stream().filter(violation -> violation.kind() == kind).count();
    }

    @Override
    public String toString() {
      return reads
          + " reads, "
          + confirmedWrites
          + " confirmed writes, "
          + violations.size()
          + " violations"
          + violations.stream()
              .limit(10)
              .map(violation -> "\n  " + violation)
              .collect(Collectors.joining());
    }
  }

  private HistoryChecker() {}

  /** Checks operations, given in any order. */
  public static Report check(Collection<Operation> operations) {
    List<Violation> violations = new ArrayList<>();
    operations.stream()
        .collect(Collectors.groupingBy(Operation::key))
        .values()
        .forEach(ofKey -> checkKey(ofKey, violations));
    return new Report(
        operations.stream().filter(HistoryChecker::isRead).count(),
        operations.stream().filter(operation -> operation.kind().isConfirmed()).count(),
        List.copyOf(violations));
  }

  private static void checkKey(List<Operation> operations, List<Violation> violations) {
    operations.sort(Comparator.comparingLong(Operation::start));
    List<Operation> reads = operations.stream().filter(HistoryChecker::isRead).toList();
    List<Operation> writes = operations.stream().filter(operation -> !isRead(operation)).toList();
    Map<Long, Long> begun =
        writes.stream().collect(Collectors.toMap(Operation::version, Operation::start, Math::min));
    Set<Long> ordered = versionsThatOrderReads(writes);
    Floor confirmed = new Floor(writes.stream().filter(write -> write.kind().isConfirmed()));
    Floor seen = new Floor(reads.stream().filter(read -> ordered.contains(read.version())));
    for (Operation read : reads) {
      Operation newerWrite = confirmed.above(read);
      Operation newerRead = seen.above(read);
      if (read.version() != 0 && begun.getOrDefault(read.version(), Long.MAX_VALUE) > read.end()) {
        violations.add(new Violation(Violation.Kind.UNWRITTEN_VERSION, read, null));
      } else if (newerWrite != null) {
        violations.add(new Violation(Violation.Kind.STALE_READ, read, newerWrite));
      } else if (newerRead != null) {
        violations.add(new Violation(Violation.Kind.INVERSION, read, newerRead));
      }
    }
  }

  private static Set<Long> versionsThatOrderReads(List<Operation> writes) {
    boolean invalidated =
        writes.stream()
            .map(Operation::kind)
            .anyMatch(
                kind ->
                    kind == Operation.Kind.CONFIRMED_INVALIDATE
                        || kind == Operation.Kind.PENDING_INVALIDATE);
    return invalidated
        ? Set.of()
        : writes.stream()
            .filter(write -> write.kind().isConfirmed())
            .map(Operation::version)
            .collect(Collectors.toSet());
  }

  private static boolean isRead(Operation operation) {
    return operation.kind() == Operation.Kind.READ;
  }

  /**
   * The newest of the operations that have ended, asked for by reads in the order of their starts.
   */
  private static final class Floor {
    private final List<Operation> byEnd;
    private int next;
    private @Nullable Operation newest;

    Floor(Stream<Operation> operations) {
      byEnd = operations.sorted(Comparator.comparingLong(Operation::end)).toList();
    }

    @Nullable Operation above(Operation read) {
      while (next < byEnd.size() && byEnd.get(next).end() < read.start()) {
        Operation ended = byEnd.get(next++);
        if (newest == null || ended.version() > newest.version()) {
          newest = ended;
        }
      }
      return newest != null && newest.version() > read.version() ? newest : null;
    }
  }
}
