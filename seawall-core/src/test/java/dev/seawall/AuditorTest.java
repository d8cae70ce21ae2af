package dev.seawall;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class AuditorTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Fleet FLEET = new Fleet();
  private static Seawall audited;
  private static Seawall other;

  @BeforeAll
  static void startNodes() {
    String uri = FLEET.own(RedisServer.start()).uri();
    Duration slack = Duration.ofSeconds(2);
    audited = FLEET.node(uri, node -> node.leaseTime(slack).redisDeadline(slack));
    other = FLEET.node(uri, node -> node.leaseTime(slack).redisDeadline(slack));
  }

  @AfterAll
  static void stopNodes() throws Exception {
    FLEET.close();
  }

  private static CacheBuilder<Long, String> cache(Seawall node, String name) {
    return node.cache(name, Long.class, String.class);
  }

  private static Rows rows(int count) {
    Rows rows = new Rows();
    LongStream.range(0, count).forEach(id -> rows.put(id, "v0"));
    return rows;
  }

  @Test
  void unannouncedWriteIsReportedAndRepairedOnEveryNode() {
    Rows rows = rows(100);
    Cache<Long, String> a = cache(audited, "planted").audit(500).build(rows::find);
    Cache<Long, String> b = cache(other, "planted").build(rows::find);
    List<Long> ids = LongStream.range(0, 100).boxed().toList();
    assertThat(a.getAll(ids)).isEqualTo(b.getAll(ids));

    rows.put(37, "behind the cache's back");
    await().atMost(PATIENCE).until(() -> a.stats().audit().mismatches() == 1);
    assertThat(a.stats().audit().recentKeys()).containsExactly("37");
    assertThat(b.get(37L)).isEqualTo("behind the cache's back");
  }

  @Test
  void valueThatIsOnlyInRedisIsAuditedToo() {
    Rows rows = rows(1);
    Cache<Long, String> a = cache(audited, "remote").localSize(0).audit(50).build(rows::find);
    assertThat(a.get(0L)).isEqualTo("v0");
    rows.delete(0);
    await().atMost(PATIENCE).until(() -> a.get(0L) == null && a.stats().audit().mismatches() == 1);
  }

  /** A planted write, made last, shows that every earlier suspect has been judged. */
  @Test
  void announcedWritesRaiseNoAlarm() throws Exception {
    Rows rows = rows(201);
    Cache<Long, String> a = cache(audited, "busy").audit(5000).build(rows::find);
    Cache<Long, String> b = cache(other, "busy").build(rows::find);
    List<Future<?>> writers = new ArrayList<>();
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      writers.add(FLEET.start(() -> write(rows, random.nextBoolean() ? a : b, a, random)));
    }
    for (Future<?> writer : writers) {
      writer.get(150, SECONDS);
    }
    a.get(200L);
    rows.put(200, "planted");
    await().atMost(PATIENCE).until(() -> a.stats().audit().recentKeys().contains("200"));
    assertThat(a.stats().audit().mismatches()).isEqualTo(1);
    assertThat(a.stats().audit().checks()).isGreaterThan(500);
    System.out.println("100,000 announced writes: " + a.stats().audit());
  }

  private static Void write(
      Rows rows, Cache<Long, String> writer, Cache<Long, String> reader, Random random) {
    for (int i = 0; i < 2500; i++) {
      long id = random.nextInt(200);
      String value = "v" + random.nextInt(3);
      if (i % 4 == 0) {
        writer.update(id, () -> rows.put(id, value));
      } else {
        rows.put(id, value);
        writer.invalidate(id);
      }
      reader.get((long) random.nextInt(200));
    }
    return null;
  }

  @Test
  void valuesThatDifferOnlyInOrderOrOnEveryLoadRaiseNoAlarm() {
    AtomicLong loads = new AtomicLong();
    Set<Long> planted = new HashSet<>();
    Cache<Long, Set<Long>> cache =
        audited
            .cache("sets", Long.class, new TypeToken<Set<Long>>() {})
            .audit(100)
            .build(
                id -> {
                  long load = loads.incrementAndGet();
                  Set<Long> tags =
                      new LinkedHashSet<>(load == 1 ? List.of(7L, 33L) : List.of(33L, 7L));
                  synchronized (planted) {
                    return id == 1 ? tags : id == 2 ? Set.of(load) : Set.copyOf(planted);
                  }
                });
    cache.get(1L);
    cache.get(2L);
    await().until(() -> cache.stats().audit().checks() >= 2);
    cache.get(3L);
    synchronized (planted) {
      planted.add(1L);
    }
    await().atMost(PATIENCE).until(() -> cache.stats().audit().recentKeys().contains("3"));
    assertThat(cache.stats().audit().recentKeys()).containsExactly("3");
  }
}
