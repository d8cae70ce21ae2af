package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  @TempDir Path directory;

  static final class Writer {
    public static void main(String[] args) throws IOException {
      History history = History.create(Path.of(args[0]));
      history.update(7, 1, System.nanoTime(), true);
      history.attempt(7, 2);
      System.out.println("written");
      System.in.readAllBytes();
    }
  }

  @Test
  void writesOfAKilledNodeJudgeTheReadsOfAnother() throws IOException {
    Path writes = directory.resolve("writes");
    Path reads = directory.resolve("reads");
    try (History history = History.create(reads)) {
      history.read(7, 0, System.nanoTime());
      try (NodeProcess node = NodeProcess.start(Writer.class, writes.toString())) {
        node.expect("written");
        node.kill();
      }
      history.read(7, 0, System.nanoTime());
      history.read(7, 2, System.nanoTime());
    }
    byte[] tornRecord = new byte[5];
    Files.write(writes, tornRecord, StandardOpenOption.APPEND);

    HistoryChecker.Report report =
        HistoryChecker.check(
            Stream.of(writes, reads).flatMap(file -> History.load(file).stream()).toList());
    assertThat(report.count(Violation.Kind.STALE_READ)).isEqualTo(1);
    assertThat(report.toString()).startsWith("3 reads, 1 confirmed writes, 1 violations");
  }

  @Test
  void concurrentThreadsLoseNoRecord() {
    Path file = directory.resolve("reads");
    try (History history = History.create(file)) {
      IntStream.range(0, 50_000).parallel().forEach(key -> history.read(key, 0, System.nanoTime()));
    }

    assertThat(History.load(file).stream().map(Operation::key).distinct().count())
        .isEqualTo(50_000);
  }
}
