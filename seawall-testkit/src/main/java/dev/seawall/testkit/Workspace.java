package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A temporary directory and the processes that run in it. Both go on close or at JVM exit. */
final class Workspace implements AutoCloseable {
  private final Path directory;
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Thread atExit = new Thread(this::destroy, "testkit-exit");

  Workspace(String name) {
    try {
      directory = Files.createTempDirectory("seawall-" + name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  Path directory() {
    return directory;
  }

  Path file(String name) {
    return directory.resolve(name);
  }

  String read(String name) {
    try {
      return new String(Files.readAllBytes(file(name)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(String name, String text) {
    try {
      Files.writeString(file(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns what the last process started by {@link #start(List)} has printed. */
  String log() {
    return read("output.log");
  }

  ChildProcess start(ProcessBuilder builder) {
    try {
      Process process = builder.start();
      processes.add(process);
      return new ChildProcess(process);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot run "
              + builder.command().get(0)
              + ". Install it, or run the tests with scripts/test",
          e);
    }
  }

  ChildProcess start(List<String> command) {
    return start(
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(file("output.log").toFile()));
  }

  /** Runs a command to its end, and throws with its output if it fails. */
  void run(List<String> command) {
    if (start(command).awaitExit() != 0) {
      throw new IllegalStateException(command.get(0) + " failed:\n" + log());
    }
  }

  /**
   * Starts a server and waits for {@code ready} in its log. A successful connection would prove
   * less: another JVM's server may have taken the port. The command is asked for again after such a
   * clash.
   */
  ChildProcess startServer(Supplier<List<String>> command, Pattern ready) {
    for (int attempt = 1; ; attempt++) {
      ChildProcess server = start(command.get());
      Waits.until(
          "the server in " + directory + " is ready",
          () -> !server.isAlive() || ready.matcher(log()).find());
      if (server.isAlive()) {
        return server;
      }
      if (attempt == 10 || !log().contains("Address already in use")) {
        throw new IllegalStateException("The server did not start:\n" + log());
      }
    }
  }

  @Override
  public void close() {
    destroy();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      // Closed from another shutdown hook; this one then finds nothing left to do.
    }
  }

  private synchronized void destroy() {
    processes.forEach(process -> new ChildProcess(process).kill());
    if (Files.exists(directory)) {
      try (Stream<Path> files = Files.walk(directory)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
