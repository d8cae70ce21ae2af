package dev.seawall.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.trial.Figure;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.openjdk.jmh.runner.CompilerHints;

/** The driver's end of a {@link Worker}. One that dies spoils its own cells and no other. */
final class WorkerProcess {
  private final Process process;
  private final PrintStream requests;
  private final Iterator<String> replies;

  WorkerProcess(Path java, Entrant host, Options options, Build build) {
    List<String> command = new ArrayList<>(List.of(java.toString()));
    CompilerHints.addCompilerHints(command);
    // Page faults on a fresh heap would be charged to whichever contender allocates most.
    command.addAll(List.of("-Xms768m", "-Xmx2g", "-XX:+AlwaysPreTouch", "-Djmh.ignoreLock=true"));
    options.jvmFlags().forEach(flag -> command.add(flag.replace("{name}", host.id())));
    try {
      command.addAll(List.of("-cp", build.classpath(host), Worker.class.getName()));
      command.addAll(options.arguments());
      process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    requests = new PrintStream(process.getOutputStream(), true, UTF_8);
    replies = process.inputReader(UTF_8).lines().iterator();
  }

  void start(Worker.Step step, Entrant entrant, int job) {
    requests.println(step + " " + entrant + " " + job);
  }

  /** Waits for the end of the oldest step that was started, and returns whether it succeeded. */
  boolean await(Consumer<Figure> figures) {
    while (replies.hasNext()) {
      String line = replies.next();
      if (!line.startsWith(Worker.PREFIX)) {
        System.err.println(line);
        continue;
      }
      String reply = line.substring(Worker.PREFIX.length());
      if (reply.equals(Worker.DONE) || reply.equals(Worker.FAILED)) {
        return reply.equals(Worker.DONE);
      }
      figures.accept(Figure.fromLine(reply));
    }
    return false;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void stop() {
    requests.close();
    replies.forEachRemaining(System.err::println);
    process.onExit().join();
  }
}
