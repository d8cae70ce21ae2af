package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Fails a test in which {@link #PASSWORD} gets into a log or into an error. */
abstract class SecretScene extends RedisScene {
  static final String PASSWORD = "hunter2";

  private final Queue<String> logged = new ConcurrentLinkedQueue<>();

  @BeforeEach
  void watchTheLogs() {
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord record) {
            logged.add(new SimpleFormatter().format(record));
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    Logger root = Logger.getLogger("");
    root.addHandler(handler);
    fleet.own(() -> root.removeHandler(handler));
  }

  @AfterEach
  void noPasswordWasLogged() {
    assertThat(logged).noneMatch(line -> line.contains(PASSWORD));
  }

  static void assertRefused(Class<?> type, ThrowingCallable call, String... words) {
    Throwable thrown = catchThrowable(call);
    assertThat(thrown).isInstanceOf(type).hasMessageContainingAll(words);
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(PASSWORD);
  }

  void assertStartFails(String uri, String... words) {
    Seawall.Builder builder =
        Seawall.builder()
            .namespace(fleet.namespace)
            .redisDeadline(Duration.ofSeconds(20))
            .redis(uri);
    assertRefused(IllegalStateException.class, () -> fleet.own(builder.build()), words);
  }

  /** Two nodes at this URI share a value, and its invalidation. */
  void assertWorks(String uri) throws Exception {
    Cache<Long, String> a = cache(node(uri, node -> node));
    Cache<Long, String> b = cache(node(uri, node -> node));
    for (Announcement how : Announcement.values()) {
      cached(1, "v1", a, b);
      assertThat(result(fleet.start(() -> how.write(a, 1L, () -> rows.put(1, "v2")))))
          .isEqualTo(CONFIRMED);
      assertThat(b.get(1L)).isEqualTo("v2");
      a.invalidate(1L);
    }
    assertThat(b.stats().redisHits()).isPositive();
  }
}
