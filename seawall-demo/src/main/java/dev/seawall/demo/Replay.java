package dev.seawall.demo;

import static java.util.Objects.requireNonNull;

import dev.seawall.testkit.Workload;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs a workload as fast as it goes, on new nodes over a new database, and checks every read. */
final class Replay {
  static final int THREADS = 64;

  private final Workload workload;
  private final List<Node> nodes = new ArrayList<>();
  private final AtomicInteger next = new AtomicInteger();
  private final LongAdder staleReads = new LongAdder();

  /** For each key, the highest version whose write has returned. */
  private final Map<Long, Long> written = new ConcurrentHashMap<>();

  private Replay(Workload workload) {
    this.workload = workload;
  }

  static Outcome run(Workload workload, int nodeCount, Function<Shop, Node> newNode)
      throws SQLException {
    Replay replay = new Replay(workload);
    try (Shop shop = new Shop(workload.keys())) {
      while (replay.nodes.size() < nodeCount) {
        replay.nodes.add(newNode.apply(shop));
      }
      return replay.measure(shop);
    } finally {
      replay.nodes.forEach(Node::close);
    }
  }

  private Outcome measure(Shop shop) {
    long start = System.nanoTime();
    CompletableFuture.allOf(
            IntStream.range(0, THREADS)
                .mapToObj(
                    i -> CompletableFuture.runAsync(this::work, task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    return new Outcome(
        workload.reads(),
        (System.nanoTime() - start) / 1e9,
        shop.queries(),
        nodes.stream().mapToLong(Node::localHits).sum(),
        nodes.stream().mapToLong(Node::redisHits).sum(),
        staleReads.sum());
  }

  private void work() {
    long[] keys = workload.keys();
    for (int i = next.getAndIncrement(); i < keys.length; i = next.getAndIncrement()) {
      Node node = nodes.get(i % nodes.size());
      if (workload.isWrite(i)) {
        written.merge(keys[i], node.write(keys[i]), Math::max);
      } else {
        // Taken before the read starts: a write that returns during the read may be missed.
        long atLeast = written.getOrDefault(keys[i], 0L);
        if (requireNonNull(node.read(keys[i]), "A product went missing").version() < atLeast) {
          staleReads.increment();
        }
      }
    }
  }
}
