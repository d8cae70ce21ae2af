package dev.seawall.bench;

import static java.util.stream.Collectors.joining;

import dev.seawall.bench.contender.Setup;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Effort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The command line.
 *
 * @param launches how often each row is repeated in fresh JVMs
 * @param expiryTtl the TTL of the mass expiry
 */
record Options(List<Row> rows, Effort effort, int launches, Duration expiryTtl) {
  private static final Duration QUICK_TTL = Duration.ofSeconds(2);

  /**
   * Reads {@code arguments}.
   *
   * @throws IllegalArgumentException naming the argument that is wrong
   */
  static Options parse(String... arguments) {
    List<Row> rows = new ArrayList<>();
    Effort effort = Effort.NORMAL;
    int launches = 1;
    Duration ttl = null;
    for (String argument : arguments) {
      switch (argument.split("=", 2)[0]) {
        case "--quick" -> effort = Effort.QUICK;
        case "--long" -> effort = Effort.LONG;
        case "--launches" -> launches = number(argument);
        case "--ttl" -> ttl = Duration.ofSeconds(number(argument));
        default -> rows.add(row(argument));
      }
    }
    if (rows.isEmpty()) {
      Stream.of(Row.values()).filter(Options::runsByDefault).forEach(rows::add);
    }
    if (ttl == null) {
      ttl = effort == Effort.QUICK ? QUICK_TTL : Setup.DEFAULT_TTL;
    }
    return new Options(List.copyOf(rows), effort, launches, ttl);
  }

  static String usage() {
    return """
        Usage: scripts/bench [option...] [row...]

          --quick         tiny sizes and times, only to see that the rows work
          --long          longer warm-up, and more and longer rounds
          --launches=N    repeat each row in N sets of fresh JVMs, and pool the rounds
          --ttl=SECONDS   the TTL in mass-expiry, in place of 10 minutes

        Rows (those with * run only when named):
        """
        + Stream.of(Row.values())
            .map(
                row ->
                    "  %-24s%s".formatted(row.id() + (runsByDefault(row) ? "" : " *"), row.title()))
            .collect(joining("\n"));
  }

  private static boolean runsByDefault(Row row) {
    return row.schedule() != Row.Schedule.SIDE_BY_SIDE;
  }

  private static Row row(String id) {
    return Stream.of(Row.values())
        .filter(row -> row.id().equals(id))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("There is no row or option '" + id + "'."));
  }

  private static int number(String argument) {
    String[] parts = argument.split("=", 2);
    if (parts.length < 2 || !parts[1].matches("[1-9]\\d{0,4}")) {
      throw new IllegalArgumentException(
          "'%s' needs a whole number from 1 to 99999, as in %s=3.".formatted(argument, parts[0]));
    }
    return Integer.parseInt(parts[1]);
  }
}
