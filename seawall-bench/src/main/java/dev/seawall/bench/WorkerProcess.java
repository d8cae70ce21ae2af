package dev.seawall.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Figure;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.openjdk.jmh.runner.CompilerHints;

/** The driver's end of a {@link Worker}. One that dies spoils its own column and no other. */
final class WorkerProcess {
  private final Entrant entrant;
  private final Table table;
  private final Process process;
  private final PrintStream requests;
  private final Iterator<String> replies;

  WorkerProcess(Row row, Entrant entrant, Options options, Build build, Table table)
      throws IOException {
    this.entrant = entrant;
    this.table = table;
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    CompilerHints.addCompilerHints(command);
    command.addAll(List.of("-Xms1g", "-Djmh.ignoreLock=true", "-cp", build.classpath(entrant)));
    command.addAll(List.of(Worker.class.getName(), row.name(), entrant.name()));
    command.addAll(List.of(options.effort().name(), options.expiryTtl().toString()));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    requests = new PrintStream(process.getOutputStream(), true, UTF_8);
    replies = process.inputReader(UTF_8).lines().iterator();
  }

  void startRound() {
    requests.println();
  }

  /** Adds what the worker reports to the table, until it falls idle. */
  void awaitFigures() {
    while (replies.hasNext()) {
      String line = replies.next();
      if (line.isEmpty()) {
        return;
      }
      table.add(entrant, Figure.fromLine(line));
    }
    table.fail(entrant);
  }

  void stop() {
    requests.close();
    process.onExit().join();
  }
}
