package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Product;
import dev.seawall.bench.contender.Setup.Feature;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads keys that are all in Redis, singly or in bulk. */
final class RedisHit implements Trial {
  private static final int KEYS = 10_000;
  private static final int BULK = 100;

  private final Stage stage;
  private final MemoryDatabase database = new MemoryDatabase(KEYS);
  private final Contender node;
  private final List<Set<Long>> batches =
      IntStream.range(0, KEYS / BULK).mapToObj(i -> Keys.range((long) i * BULK, BULK)).toList();
  private final int keysPerCall;
  private final List<Integer> threadCounts;

  static Trial single(Stage stage) {
    return new RedisHit(stage, 1, List.of(1, 16, 64));
  }

  static Trial bulk(Stage stage) {
    return new RedisHit(stage, BULK, List.of(1));
  }

  private RedisHit(Stage stage, int keysPerCall, List<Integer> threadCounts) {
    this.stage = stage;
    this.keysPerCall = keysPerCall;
    this.threadCounts = threadCounts;
    node = stage.node(stage.setup(database).withLocalSize(0).withFeatures(Feature.BULK_LOADER));
    Keys.fill(node, 0, KEYS);
  }

  @Override
  public List<Figure> round() {
    List<Figure> figures = new ArrayList<>();
    for (int threads : threadCounts) {
      long sent = stage.redisInfo("total_net_output_bytes");
      Crowd.Work work = Crowd.during(threads, stage.effort().slice(), this::read);
      sent = stage.redisInfo("total_net_output_bytes") - sent;
      long reads = work.operations() * keysPerCall;
      check(database.loads() == KEYS, "hits in Redis caused loads");
      check(sent > reads * Product.BYTES * 3 / 4, "Redis sent %d bytes for %d reads", sent, reads);
      figures.add(Figure.rate("calls", threads, work));
    }
    return figures;
  }

  private void read(long i) {
    if (keysPerCall == 1) {
      requireNonNull(node.get(Keys.scattered(i, KEYS)));
    } else {
      Set<Long> batch = batches.get((int) (i % batches.size()));
      check(node.getAll(batch).size() == BULK, "a bulk read left keys out");
    }
  }
}
