package dev.seawall.demo;

import dev.seawall.testkit.RedisServer;
import dev.seawall.testkit.Trace;
import dev.seawall.testkit.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The command line. It exits with 1 if Seawall did badly, and with 2 for bad input. */
public final class Demo {
  private static final int MAX_OPERATIONS = 200_000;
  private static final int KEYS = 20_000;
  private static final int WARM_UP_OPERATIONS = 100_000;
  private static final String USAGE =
      """
      Usage: scripts/demo [trace-file]

      Replays the trace, or a Zipf workload, with 5% of the accesses turned into writes.
      A trace is text with one integer key a line, or big-endian 32-bit keys; gzipped or not.\
      """;

  private Demo() {}

  public static void main(String[] arguments) throws SQLException {
    System.exit(run(arguments));
  }

  private static int run(String[] arguments) throws SQLException {
    if (arguments.length == 0) {
      return compare("Zipf workload", Workload.zipf(MAX_OPERATIONS, KEYS));
    }
    if (arguments.length > 1 || arguments[0].startsWith("-")) {
      System.out.println(USAGE);
      return arguments[0].equals("--help") ? 0 : 2;
    }
    Path file = Path.of(arguments[0]).toAbsolutePath().normalize();
    long[] accesses;
    try {
      accesses = Trace.read(file);
    } catch (IOException e) {
      System.err.printf("Cannot replay %s: %s%n", file, e.getMessage());
      return 2;
    }
    String part =
        accesses.length > MAX_OPERATIONS
            ? ", the first %,d of %,d accesses".formatted(MAX_OPERATIONS, accesses.length)
            : "";
    return compare(file.getFileName() + part, new Workload(accesses, MAX_OPERATIONS));
  }

  private static int compare(String source, Workload workload) throws SQLException {
    System.out.printf("%s: %s, on %d threads.%n", source, workload, Replay.THREADS);
    try (RedisServer redis = startRedis()) {
      String uri = redis == null ? null : redis.uri();
      System.out.println("Warming up the JVM on both sides, with caches that are then dropped...");
      Comparison warmUp = Comparison.run(Workload.zipf(WARM_UP_OPERATIONS, KEYS), uri);
      System.out.println("Replaying, from cold caches...");
      Comparison result = Comparison.run(workload, uri);
      System.out.printf("%n%s%n", result.toTable());
      System.out.println(
          "A stale read started after a write to its key had returned, and got an older version.");
      Optional<String> fault =
          result.fault().or(() -> warmUp.fault().map(what -> what + " in the warm-up"));
      fault.ifPresent(what -> System.err.println("FAILED: Seawall had " + what + "."));
      return fault.isPresent() ? 1 : 0;
    }
  }

  private static @Nullable RedisServer startRedis() {
    try {
      RedisServer redis = RedisServer.start();
      System.out.println("4 nodes over an embedded H2 database and " + redis + ".");
      return redis;
    } catch (RuntimeException e) {
      System.out.println("No Redis could be started: " + e.getMessage());
      System.out.println("Running one node without Redis; cache-aside uses a map in its place.");
      return null;
    }
  }
}
