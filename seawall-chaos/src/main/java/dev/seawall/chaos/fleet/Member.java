package dev.seawall.chaos.fleet;

import dev.seawall.chaos.check.Ledger;
import dev.seawall.chaos.node.Counts;
import dev.seawall.chaos.node.Notes;
import dev.seawall.testkit.History;
import dev.seawall.testkit.NodeProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** One node's JVM, from its start to its death. */
public final class Member {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final String name;
  private final NodeProcess process;
  private final Path folder;
  private int round;
  private int unanswered;
  private Counts counts = Counts.NONE;

  Member(int index, NodeProcess process, Path folder) {
    this.name = Launch.ANY_NODE + index;
    this.process = process;
    this.folder = folder;
    tell("record " + history(round));
  }

  /** The text that this node sends on each of its connections to Redis. */
  public String name() {
    return name;
  }

  public NodeProcess process() {
    return process;
  }

  /** Sends a command without waiting, so the node may be frozen. */
  public void tell(String command) {
    process.send(command);
    unanswered++;
  }

  /** Waits for the answer to the last command. */
  public String answer() {
    for (; unanswered > 1; unanswered--) {
      process.readLine(PATIENCE);
    }
    unanswered = 0;
    return process.readLine(PATIENCE);
  }

  public String ask(String command) {
    tell(command);
    return answer();
  }

  /** The node's totals now, or just before it was killed. */
  public Counts counts() {
    if (process.isAlive()) {
      counts = Counts.parse(ask("counts"));
    }
    return counts;
  }

  /** Hands this round's history over. The node must be idle or dead. */
  void report(Ledger ledger) {
    Path file = history(round++);
    boolean alive = process.isAlive();
    if (alive) {
      ask("record " + history(round));
    }
    try {
      ledger.add(History.load(file), new Notes(file).take(), alive);
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path history(int number) {
    return folder.resolve(process.pid() + "-" + number);
  }
}
