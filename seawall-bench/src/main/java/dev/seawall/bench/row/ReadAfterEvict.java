package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.List;

/** A node that has a key cached reads it right after another node has written and evicted it. */
final class ReadAfterEvict implements Trial {
  private final MemoryDatabase database = new MemoryDatabase(Long.MAX_VALUE);
  private final Contender writer;
  private final Contender reader;
  private final int tries;
  private long nextKey;

  ReadAfterEvict(Stage stage) {
    List<Contender> nodes = stage.fleet(stage.setup(database));
    writer = nodes.get(0);
    reader = nodes.get(1);
    tries = stage.effort().scaled(300);
  }

  @Override
  public List<Figure> round() {
    long first = nextKey;
    nextKey += tries;
    Keys.fill(reader, first, tries);
    int old = 0;
    for (long key = first; key < nextKey; key++) {
      long loads = database.loads();
      reader.get(key);
      check(database.loads() == loads, "the key was not cached before its eviction");
      long version = database.write(key);
      writer.invalidate(key);
      if (requireNonNull(reader.get(key)).version() < version) {
        old++;
      }
    }
    return List.of(Figure.lower("reads that got the old value, %", 100.0 * old / tries));
  }
}
