package dev.seawall.demo.replay;

import dev.seawall.demo.stage.Refusal;
import dev.seawall.demo.stage.Stage;
import dev.seawall.testkit.Trace;
import dev.seawall.testkit.Workload;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;

/** A workload to replay, and what to call it. */
public record Recording(String title, Workload workload) {
  /** What fits well under a minute on two cores. A longer trace is cut to this. */
  private static final int MAX_OPERATIONS = 200_000;

  private static final int WARM_UP_OPERATIONS = 100_000;
  private static final int ZIPF_KEYS = 20_000;

  public static Recording zipf() {
    return new Recording("Zipf workload", Workload.zipf(MAX_OPERATIONS, ZIPF_KEYS));
  }

  /** Reads a trace, or refuses it with the reason. */
  public static Recording of(Path trace) {
    Path file = trace.toAbsolutePath().normalize();
    long[] accesses;
    try {
      accesses = Trace.read(file);
    } catch (IOException e) {
      throw new Refusal("Cannot replay %s: %s".formatted(file, e.getMessage()));
    }
    String part =
        accesses.length > MAX_OPERATIONS
            ? ", the first %,d of %,d accesses".formatted(MAX_OPERATIONS, accesses.length)
            : "";
    return new Recording(file.getFileName() + part, new Workload(accesses, MAX_OPERATIONS));
  }

  /**
   * Replays it on both sides and prints the figures. Returns what Seawall did wrong, if anything.
   */
  public Optional<String> replay(Stage stage, PrintStream out) {
    out.printf("%s: %s, on %d threads.%n", title, workload, Replay.THREADS);
    out.println(stage.describe(Comparison.NODES));
    out.println("Warming up the JVM on both sides, with caches that are then dropped...");
    Comparison warmUp = Comparison.run(stage, Workload.zipf(WARM_UP_OPERATIONS, ZIPF_KEYS));
    out.println("Replaying, from cold caches...");
    Comparison result = Comparison.run(stage, workload);
    out.printf("%n%s%n", result.toTable());
    out.println(
        "A stale read started after a write to its key had returned, and got an older row.");
    return result.fault().or(() -> warmUp.fault().map(what -> what + " in the warm-up"));
  }
}
