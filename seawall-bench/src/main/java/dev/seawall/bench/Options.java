package dev.seawall.bench;

import static java.util.stream.Collectors.joining;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.row.Matrix;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Effort;
import dev.seawall.bench.trial.Scene;
import dev.seawall.bench.trial.Settings;
import dev.seawall.bench.trial.Variation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The command line. Each worker is given the same one.
 *
 * @param jobs in the order in which they run
 * @param launches how often the run is repeated in fresh JVMs
 * @param rounds how many a repeated row gets; null to go by the effort
 * @param folder for the report; null for the default
 */
record Options(
    List<String> arguments,
    List<Job> jobs,
    Settings settings,
    int launches,
    @Nullable Integer rounds,
    List<String> jvmFlags,
    @Nullable Path folder) {
  /**
   * Reads {@code arguments}.
   *
   * @throws IllegalArgumentException naming the argument that is wrong
   */
  static Options parse(String... arguments) {
    Arguments given = new Arguments(arguments);
    Effort effort =
        given.flag("--quick") ? Effort.QUICK : given.flag("--long") ? Effort.LONG : Effort.NORMAL;
    Settings usual = Settings.of(effort);
    Settings settings =
        new Settings(
            effort,
            given.number("--ttl").map(Duration::ofSeconds).orElse(usual.expiryTtl()),
            given.number("--soak").map(Duration::ofSeconds).orElse(usual.soakTime()),
            given.number("--accesses").orElse(usual.accesses()),
            given.numbers("--threads"));
    int launches = given.number("--launches").orElse(1);
    Integer rounds = given.number("--rounds").orElse(null);
    List<String> jvmFlags = given.all("--jvm");
    Path folder = given.all("--out").stream().map(Options::path).reduce((a, b) -> b).orElse(null);
    List<Path> traces = given.all("--trace").stream().map(Options::path).distinct().toList();
    List<Variation> variations =
        named("variation", given.list("--variation"), Variation.values(), Variation::id);
    List<Entrant> only = named("contender", given.list("--only"), Entrant.values(), Entrant::id);
    List<String> rowIds = given.rest();
    List<Row> rows =
        named("row or option", rowIds, Row.values(), Row::id).stream()
            .filter(row -> row.runsByDefault() || !rowIds.isEmpty())
            .toList();
    List<Job> jobs = jobs(rows, variations, traces, only);
    return new Options(List.of(arguments), jobs, settings, launches, rounds, jvmFlags, folder);
  }

  /** The base case comes first, before the compiled code has seen other keys and values. */
  private static List<Job> jobs(
      List<Row> rows, List<Variation> variations, List<Path> traces, List<Entrant> only) {
    List<Job> jobs = new ArrayList<>();
    for (Variation variation : variations) {
      for (Row row : rows) {
        List<Entrant> entrants =
            Matrix.entrants(row, variation).stream().filter(only::contains).toList();
        if (!Matrix.covers(row, variation) || entrants.isEmpty()) {
          continue;
        }
        if (row == Row.TRACE && !traces.isEmpty()) {
          traces.forEach(trace -> jobs.add(new Job(row, new Scene(variation, trace), entrants)));
        } else {
          jobs.add(new Job(row, new Scene(variation, null), entrants));
        }
      }
    }
    if (jobs.isEmpty()) {
      throw new IllegalArgumentException(
          "None of these rows has one of these variations and one of these contenders.");
    }
    jobs.sort(
        Comparator.comparing((Job job) -> job.row().needsFreshJvm())
            .thenComparing(job -> !job.row().isSpeed()));
    return List.copyOf(jobs);
  }

  /** A shell leaves the tilde of {@code --trace=~/file} as it is. */
  private static Path path(String text) {
    return Path.of(
        text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
  }

  /** Those of {@code all} that have one of {@code ids}, or all if there is none. */
  private static <T> List<T> named(String kind, List<String> ids, T[] all, Function<T, String> id) {
    List<String> known = Stream.of(all).map(id).toList();
    for (String each : ids) {
      if (!known.contains(each)) {
        throw new IllegalArgumentException("There is no %s '%s'.".formatted(kind, each));
      }
    }
    return Stream.of(all).filter(each -> ids.isEmpty() || ids.contains(id.apply(each))).toList();
  }

  static String usage() {
    return """
        Usage: scripts/bench [option...] [row...]

          --variation=A,B  only these variations; `base` is the base case
          --only=A,B       only these contenders
          --trace=FILE     replay this file of keys in the row trace, in place of a Zipf workload;
                           may be repeated. Big-endian 32-bit keys or one a line, gzipped or not.
          --accesses=N     replay the first N accesses of a trace, in place of 100,000
          --threads=N,M    measure calls a second at these thread counts
          --quick          tiny sizes and times, only to see that the rows work
          --long           longer warm-up, and more and longer rounds
          --rounds=N       so many rounds for each contender
          --launches=N     repeat the run in N sets of fresh JVMs, and pool the rounds
          --ttl=SECONDS    the TTL in mass-expiry, in place of 10 minutes
          --soak=SECONDS   the length of the soak, in place of 15 minutes
          --jvm=FLAG       a flag for the contenders' JVMs, such as a profiler's; may be repeated.
                           {name} in it becomes the contender's name.
          --out=FOLDER     where report.md and the charts go, in place of seawall-bench/target/report

        Rows (those with * run only when named):
        %s

        Variations: %s

        Contenders: %s"""
        .formatted(
            Stream.of(Row.values())
                .map(
                    row ->
                        "  %-24s%s"
                            .formatted(row.id() + (row.runsByDefault() ? "" : " *"), row.title()))
                .collect(joining("\n")),
            Stream.of(Variation.values()).map(Variation::id).collect(joining(", ")),
            Stream.of(Entrant.values()).map(Entrant::id).collect(joining(", ")));
  }
}
