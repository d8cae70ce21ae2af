package dev.seawall.bench;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.row.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs the rows named on the command line. Tables go to standard output, progress to error. */
public final class Bench {
  private Bench() {}

  /** Expects the folder {@code seawall-bench} in the system property {@code bench.home}. */
  public static void main(String[] arguments) throws IOException {
    if (List.of(arguments).contains("--help")) {
      System.out.println(Options.usage());
      return;
    }
    Options options;
    try {
      options = Options.parse(arguments);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n\n" + Options.usage());
      System.exit(2);
      return;
    }
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
    Build build = new Build(Path.of(System.getProperty("bench.home")));
    System.out.println(Preamble.of(options, build));
    boolean allValid = true;
    for (Row row : options.rows()) {
      long start = System.nanoTime();
      Table table = new Table(row);
      for (int launch = 0; launch < options.launches(); launch++) {
        launch(row, options, build, table);
      }
      System.out.println(table.toMarkdown());
      System.err.printf(
          "%s took %d s%n%n", row.id(), Duration.ofNanos(System.nanoTime() - start).toSeconds());
      allValid &= table.isComplete();
    }
    System.exit(allValid ? 0 : 1);
  }

  private static void launch(Row row, Options options, Build build, Table table)
      throws IOException {
    List<WorkerProcess> workers = new ArrayList<>();
    try {
      for (Entrant entrant : row.entrants()) {
        System.err.printf("%s: setting up %s%n", row.id(), entrant.label());
        WorkerProcess worker = new WorkerProcess(row, entrant, options, build, table);
        workers.add(worker);
        worker.awaitFigures();
      }
      switch (row.schedule()) {
        case WARMED_ROUNDS, ROUNDS -> takeTurns(workers, options.effort().rounds());
        case ONCE -> takeTurns(workers, 1);
        case SIDE_BY_SIDE -> {
          System.err.printf("%s: running all contenders at the same time%n", row.id());
          workers.forEach(WorkerProcess::startRound);
          workers.forEach(WorkerProcess::awaitFigures);
        }
      }
    } finally {
      workers.forEach(WorkerProcess::stop);
    }
  }

  private static void takeTurns(List<WorkerProcess> workers, int rounds) {
    for (int round = 0; round < rounds; round++) {
      for (WorkerProcess worker : workers) {
        worker.startRound();
        worker.awaitFigures();
      }
      Collections.rotate(workers, 1);
    }
  }
}
