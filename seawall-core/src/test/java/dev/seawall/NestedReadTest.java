package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loaders run under no lock, so they may read the cache that they load for. */
class NestedReadTest extends RedisScene {
  private static final boolean VIRTUAL_THREADS = Runtime.version().feature() >= 21;

  private Cache<Long, String> cache;

  private Seawall onePermit() throws Exception {
    return node(
        node ->
            node.guard(
                Guard.builder().maxConcurrentLoads(1).maxWait(Duration.ofSeconds(20)).build()));
  }

  @Test
  void aChainOfLoadersCompletesUnderOnePermit() throws Exception {
    cache = Fleet.rows(onePermit()).build(id -> id == 0 ? "0" : id + cache.get(id - 1));

    assertThat(cache.get(3L)).isEqualTo("3210");
    assertThat(result(cache.getAsync(5L))).isEqualTo("543210");
    assertThat(cache.stats().loads()).isEqualTo(6);
  }

  @Test
  void aLoaderMayUseGetAllAndGetAsync() throws Exception {
    cache =
        Fleet.rows(onePermit())
            .build(
                id -> id < 9 ? "v" + id : cache.getAll(ids(2)).values() + cache.getAsync(3L).get());

    assertThat(cache.get(9L)).isEqualTo("[v1, v2]v3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aCycleFailsAtOnceAndSaysSo(int length) throws Exception {
    Seawall node = onePermit();
    cache = Fleet.rows(node).build(id -> cache.get((id + 1) % length));

    assertThatThrownBy(() -> cache.get(0L))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("rows", "cycle");

    assertThat(cache.stats().loads()).isEqualTo(length);
    assertThat(node.stats().runningLoads()).isZero();
    assertThat(cache.get(0L, id -> "not stuck")).isEqualTo("not stuck");
  }

  @Test
  void aCycleThatTwoThreadsEnterFromBothEndsFailsToo() throws Exception {
    CountDownLatch bothLoading = new CountDownLatch(2);
    cache =
        Fleet.rows(node())
            .build(
                id -> {
                  bothLoading.countDown();
                  bothLoading.await();
                  return cache.get(1 - id);
                });

    for (Future<String> read : List.of(cache.getAsync(0L), cache.getAsync(1L))) {
      assertThatThrownBy(() -> result(read)).cause().hasMessageContaining("cycle");
    }
  }

  /** Before JDK 21 it runs on platform threads, where a held monitor is what would pin. */
  @Test
  void noCallerIsPinnedWhileItWaitsOrLoads(@TempDir Path directory) throws Exception {
    cache =
        Fleet.rows(onePermit())
            .build(
                id -> {
                  assertThat(monitorsHeld()).isZero();
                  Thread.sleep(1);
                  return id % 4 == 0 ? "end" : cache.get(id - 1);
                });
    ExecutorService threads =
        VIRTUAL_THREADS
            ? (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newCachedThreadPool();
    fleet.own(threads::shutdownNow);
    // Initializing a class pins too, so that is got over with first.
    readAndWrite(threads, 0);
    Path events = directory.resolve("pinned.jfr");

    try (Recording recording = new Recording()) {
      recording.enable("jdk.VirtualThreadPinned").withThreshold(Duration.ZERO).withStackTrace();
      recording.start();
      readAndWrite(threads, 100);
      recording.stop();
      recording.dump(events);
    }

    assertThat(RecordingFile.readAllEvents(events))
        .filteredOn(event -> event.getEventType().getName().equals("jdk.VirtualThreadPinned"))
        .filteredOn(event -> !event.toString().contains("initialization of"))
        .isEmpty();
  }

  private void readAndWrite(ExecutorService threads, long first) throws Exception {
    List<Callable<String>> calls = new ArrayList<>();
    for (long id : ids(32)) {
      calls.add(() -> cache.updateAndGet(-first - id, () -> cache.get(first + id / 2)).result());
    }
    assertThat(threads.invokeAll(calls)).extracting(Scene::result).containsOnly("end");
  }

  // Its replacement, threadId, came after Java 17.
  @SuppressWarnings("deprecation")
  private static int monitorsHeld() {
    long[] self = {Thread.currentThread().getId()};
    return VIRTUAL_THREADS
        ? 0
        : ManagementFactory.getThreadMXBean()
            .getThreadInfo(self, true, false)[0]
            .getLockedMonitors()
            .length;
  }
}
