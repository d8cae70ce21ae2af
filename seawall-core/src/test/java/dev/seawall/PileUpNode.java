package dev.seawall;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Reads and writes ever new keys without a pause, and answers each line with its figures. */
final class PileUpNode {
  static final int LIMIT = 4;

  private final AtomicInteger running = new AtomicInteger();
  private final AtomicInteger peak = new AtomicInteger();
  private final AtomicLong keys = new AtomicLong();

  private PileUpNode() {}

  public static void main(String[] args) throws IOException {
    new PileUpNode().run(args[0]);
  }

  private void run(String uri) throws IOException {
    Guard guard = Guard.builder().maxConcurrentLoads(LIMIT).maxWait(Duration.ofSeconds(30)).build();
    Seawall node = Fleet.ready(Seawall.builder().redis(uri).guard(guard).build());
    Cache<Long, String> cache = Fleet.rows(node).build(this::load);
    for (int i = 0; i < 2 * LIMIT; i++) {
      repeat(() -> cache.get(ThreadLocalRandom.current().nextLong(200)));
    }
    repeat(() -> cache.get(keys.incrementAndGet()));
    repeat(() -> cache.update(-keys.incrementAndGet(), () -> {}));
    repeat(
        () -> {
          long last = keys.addAndGet(200);
          cache.invalidateAll(LongStream.range(last, last + 200).boxed().toList());
        });
    BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = questions.readLine(); line != null; line = questions.readLine()) {
      System.out.println(
          switch (line) {
            case "heap" -> heapInUse();
            case "keys" -> keys.get();
            case "peak" -> peak.get();
            case "hits" -> cache.stats().localHits();
            case "pending" -> node.stats().pendingKeys();
            default -> throw new IllegalArgumentException(line);
          });
    }
  }

  private static long heapInUse() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** Any failure ends the JVM, which the test then reports with its standard error. */
  private static void repeat(Runnable call) {
    Thread thread =
        new Thread(
            () -> {
              while (!Thread.currentThread().isInterrupted()) {
                call.run();
                LockSupport.parkNanos(500_000);
              }
            });
    thread.setUncaughtExceptionHandler(
        (failed, failure) -> {
          failed.getThreadGroup().uncaughtException(failed, failure);
          Runtime.getRuntime().halt(2);
        });
    thread.start();
  }

  private String load(Long key) {
    peak.accumulateAndGet(running.incrementAndGet(), Math::max);
    LockSupport.parkNanos(1_000_000);
    running.decrementAndGet();
    return key + "x".repeat(1000);
  }
}
