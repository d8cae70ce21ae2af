package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.time.Duration;
import java.util.List;
import org.apache.commons.math3.stat.StatUtils;

/** Every thread of every node asks for the same missing key at one moment. */
final class Stampede implements Trial {
  private static final int THREADS = 256;
  private static final Duration LOAD_TIME = Duration.ofMillis(50);

  private final MemoryDatabase database = new MemoryDatabase(Long.MAX_VALUE);
  private final List<Contender> nodes;
  private long nextKey;

  Stampede(Stage stage) {
    nodes = stage.fleet(stage.setup(database));
    // One stampede runs too little code to get it compiled.
    Crowd.Work warmUp =
        Crowd.during(16, stage.effort().slice().multipliedBy(3), i -> node(i).get(i / 8));
    nextKey = warmUp.operations();
    database.afterRead(() -> Crowd.pause(LOAD_TIME));
  }

  @Override
  public List<Figure> round() {
    long key = nextKey++;
    long before = database.loads();
    double[] millis = new double[THREADS];
    Crowd.run(
        THREADS,
        thread -> {
          long start = System.nanoTime();
          requireNonNull(node(thread).get(key));
          millis[thread] = (System.nanoTime() - start) / 1e6;
        });
    long loads = database.loads() - before;
    check(loads > 0, "the key was not cold");
    return List.of(
        Figure.lower("loads", (double) loads),
        Figure.lower("p99 of a read, ms", StatUtils.percentile(millis, 99)));
  }

  private Contender node(long i) {
    return nodes.get((int) (i % nodes.size()));
  }
}
