package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * A main class in a small JVM of its own, on this JVM's class path. The two talk in lines of UTF-8
 * over the node's standard input and output. The node exits when this JVM dies, however it dies.
 */
public final class NodeProcess implements AutoCloseable {
  private static final List<String> SMALL_JVM =
      List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");
  private static final int UNREAD_LINES = 100_000;

  private final Workspace workspace = new Workspace("node");

  /** An empty element marks the end of the output. */
  private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>(UNREAD_LINES);

  private final Thread reader = new Thread(this::readOutput, "node-output");
  private final ChildProcess child;

  private NodeProcess(List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(workspace.file("stderr.log").toFile());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    child = workspace.start(builder);
  }

  /** Starts a JVM with a heap of 256 MB and only the quick compiler. */
  public static NodeProcess start(Class<?> mainClass, String... args) {
    return start(List.of(), mainClass, args);
  }

  /** Starts a JVM with further options, which override the defaults. */
  public static NodeProcess start(List<String> jvmOptions, Class<?> mainClass, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(SMALL_JVM);
    command.addAll(jvmOptions);
    command.addAll(
        List.of(NodeMain.class.getName(), "" + ProcessHandle.current().pid(), mainClass.getName()));
    command.addAll(List.of(args));
    NodeProcess node = new NodeProcess(command);
    node.reader.setDaemon(true);
    node.reader.start();
    return node;
  }

  private void readOutput() {
    try {
      try (BufferedReader output = child.process().inputReader(UTF_8)) {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
          lines.put(Optional.of(line));
        }
      } catch (IOException closed) {
        // The same as the end of the output.
      }
      lines.put(Optional.empty());
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  /** Writes a line to the node's standard input. */
  public synchronized void send(String line) {
    try {
      OutputStream input = child.process().getOutputStream();
      input.write((line + "\n").getBytes(UTF_8));
      input.flush();
    } catch (IOException e) {
      throw failure("takes no more input");
    }
  }

  /** Returns the next line that the node prints, waiting up to a minute. */
  public String readLine() {
    return readLine(Waits.LIMIT);
  }

  /**
   * Returns the next line that the node prints.
   *
   * @throws IllegalStateException with the node's standard error, if it exits or the time runs out
   */
  public String readLine(Duration timeout) {
    try {
      Optional<String> line = lines.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
      if (line == null) {
        throw failure("printed nothing for " + timeout.toMillis() + " ms");
      }
      if (line.isEmpty()) {
        lines.add(line);
        throw failure("exited with status " + awaitExit());
      }
      return line.get();
    } catch (InterruptedException e) {
      throw Waits.interrupted(e);
    }
  }

  /** Sends a line and returns the next line that the node prints. */
  public String ask(String line) {
    send(line);
    return readLine();
  }

  /** Reads the next line, and throws unless it is the expected one. */
  public void expect(String expected) {
    String line = readLine();
    if (!line.equals(expected)) {
      throw failure("printed '" + line + "' instead of '" + expected + "'");
    }
  }

  /** Returns what the node has written to its standard error. */
  public String stderr() {
    return workspace.read("stderr.log");
  }

  /** Returns the process id. */
  public long pid() {
    return child.process().pid();
  }

  /** Returns whether the JVM exists, frozen or not. */
  public boolean isAlive() {
    return child.isAlive();
  }

  /** Waits up to a minute for the JVM to exit, and returns its status. */
  public int awaitExit() {
    return child.awaitExit();
  }

  /** Ends the JVM with SIGKILL, and waits until it is gone. */
  public void kill() {
    child.kill();
  }

  /** Suspends the JVM with SIGSTOP, as a long pause for garbage collection would. */
  public void freeze() {
    child.freeze();
  }

  /** Resumes a frozen JVM. */
  public void thaw() {
    child.signal("CONT");
  }

  private IllegalStateException failure(String what) {
    return new IllegalStateException(
        "Node " + pid() + " " + what + ". Its standard error:\n" + stderr());
  }

  @Override
  public void close() {
    workspace.close();
    reader.interrupt();
  }
}
