package dev.seawall.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Effort;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * The JVM of one contender in one row. It prints an empty line once it is set up and warm. Each
 * line of input then gets a round's figures and an empty line; the end of input stops it.
 */
final class Worker {
  /** The share of a round that the JIT compiler may take in code that counts as warm. */
  private static final double QUIET_COMPILER = 0.03;

  private Worker() {}

  /** Takes the row, the entrant, the effort and the TTL of the mass expiry. */
  public static void main(String[] arguments) {
    PrintStream driver = System.out;
    System.setOut(System.err);
    Row row = Row.valueOf(arguments[0]);
    Entrant entrant = Entrant.valueOf(arguments[1]);
    Effort effort = Effort.valueOf(arguments[2]);
    int status = 0;
    try (Stage stage = new Stage(entrant::open, effort, Duration.parse(arguments[3]))) {
      Trial trial = row.setUp(stage);
      switch (row.schedule()) {
        case WARMED_ROUNDS -> warmUp(trial, effort.warmUpLimit());
        case ROUNDS -> trial.round();
        case ONCE, SIDE_BY_SIDE -> {}
      }
      driver.println();
      BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      while (requests.readLine() != null) {
        trial.round().forEach(figure -> driver.println(figure.toLine()));
        driver.println();
      }
    } catch (Exception | LinkageError e) {
      System.err.printf("%s failed in %s:%n", entrant.label(), row.id());
      e.printStackTrace(System.err);
      status = 1;
    }
    // Some peers leave threads that would keep the JVM alive.
    System.exit(status);
  }

  private static void warmUp(Trial trial, Duration limit) throws Exception {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long end = System.nanoTime() + limit.toNanos();
    double compilerShare;
    do {
      long start = System.nanoTime();
      long compiled = compiler.getTotalCompilationTime();
      trial.round();
      double millis = (System.nanoTime() - start) / 1e6;
      compilerShare = (compiler.getTotalCompilationTime() - compiled) / millis;
    } while (compilerShare > QUIET_COMPILER && System.nanoTime() - end < 0);
  }
}
