package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.parallel.Execution;

/** One cache on two nodes, {@link #a} and {@link #b}. Without Redis they are the same. */
@Execution(CONCURRENT)
abstract class ContractScene extends Scene {
  Seawall nodeA;
  Cache<Long, String> a;
  Cache<Long, String> b;

  void start() throws Exception {
    start(cache -> cache);
  }

  void start(UnaryOperator<CacheBuilder<Long, String>> settings) throws Exception {
    nodeA = node();
    a = settings.apply(Fleet.rows(nodeA)).build(rows::find);
    b = redis() == null ? a : settings.apply(Fleet.rows(node())).build(rows::find);
  }

  /** Enough keys to reach every partition of a Cluster. */
  List<Long> insertMany(String value) {
    List<Long> ids = ids(200);
    ids.forEach(id -> rows.put(id, value));
    return ids;
  }

  void assertBothRead(long id, String value) {
    assertThat(b.get(id)).isEqualTo(value);
    assertThat(a.get(id)).isEqualTo(value);
  }

  /** Returns once {@code time} has passed since the call. */
  static void outlast(Duration time) {
    long start = System.nanoTime();
    soon().until(() -> System.nanoTime() - start > time.toNanos());
  }
}
