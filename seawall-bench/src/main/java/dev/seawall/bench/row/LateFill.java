package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A loader reads the old row and stalls; another node writes and evicts; the loader resumes. */
final class LateFill implements Trial {
  private static final int TRIES = 5;

  /** An eviction that waits for the loader is a valid defence, so the loader does not insist. */
  private static final long STALL_LIMIT_MILLIS = 300;

  private final MemoryDatabase database = new MemoryDatabase(Long.MAX_VALUE);
  private final List<Contender> nodes;

  LateFill(Stage stage) {
    nodes = stage.fleet(stage.setup(database));
  }

  @Override
  public List<Figure> round() {
    long[] written = LongStream.range(0, TRIES).map(this::race).toArray();
    Keys.settle();
    long old = IntStream.range(0, TRIES).filter(key -> isOldSomewhere(key, written[key])).count();
    return List.of(Figure.lower("tries of " + TRIES + " that left the old value", (double) old));
  }

  private long race(long key) {
    CompletableFuture<Boolean> loaderHasRead = new CompletableFuture<>();
    CompletableFuture<Boolean> evicted = new CompletableFuture<>();
    database.afterRead(
        () -> {
          loaderHasRead.complete(true);
          evicted.completeOnTimeout(false, STALL_LIMIT_MILLIS, TimeUnit.MILLISECONDS).join();
        });
    CompletableFuture<Void> reader = Crowd.spawn(() -> nodes.get(0).get(key));
    CompletableFuture.anyOf(loaderHasRead, reader).join();
    check(loaderHasRead.isDone(), "the key was not cold");
    long version = database.write(key);
    nodes.get(1).invalidate(key);
    evicted.complete(true);
    reader.join();
    return version;
  }

  private boolean isOldSomewhere(long key, long version) {
    return nodes.stream().anyMatch(node -> requireNonNull(node.get(key)).version() < version);
  }
}
