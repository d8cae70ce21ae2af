package dev.seawall.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Signals to, and waits for, a process that the kit started. */
record ChildProcess(Process process) {
  boolean isAlive() {
    return process.isAlive();
  }

  int awaitExit() {
    return Waits.forResult("process " + process.pid() + " exits", process.onExit()).exitValue();
  }

  void kill() {
    if (isAlive()) {
      // Redis forks to save, and a fork that survives its parent goes on writing files.
      List<ProcessHandle> forks = process.descendants().toList();
      // Unlike Process, the handle leaves the pipes open, so the last output can still be read.
      process.toHandle().destroyForcibly();
      forks.forEach(ProcessHandle::destroyForcibly);
      // Not interruptible: a test that timed out must still clean up.
      process.onExit().orTimeout(Waits.LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    }
  }

  /** Stops the process. The signal alone leaves its threads running until one of them takes it. */
  void freeze() {
    signal("STOP");
    Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
    // Other systems than Linux have no such file.
    Waits.until("the process has stopped", () -> !Files.exists(status) || isStopped(status));
  }

  private static boolean isStopped(Path status) {
    try {
      return Files.readString(status).contains("State:\tT");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void signal(String name) {
    if (!isAlive()) {
      throw new IllegalStateException("Cannot send SIG" + name + ": the process has exited");
    }
    try {
      // The shell's own kill is there even on systems without procps.
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
      if (new ChildProcess(kill).awaitExit() != 0) {
        throw new IllegalStateException("Could not send SIG" + name + " to " + process.pid());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
