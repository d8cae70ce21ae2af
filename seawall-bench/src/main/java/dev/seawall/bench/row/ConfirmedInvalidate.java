package dev.seawall.bench.row;

import static dev.seawall.bench.trial.KeyRing.verified;
import static dev.seawall.bench.trial.Trial.check;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.KeyShape;
import dev.seawall.bench.contender.Setup;
import dev.seawall.bench.contender.Setup.Feature;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Keys;
import dev.seawall.bench.trial.Latency;
import dev.seawall.bench.trial.MemoryDatabase;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import dev.seawall.bench.trial.Variation;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.List;

/** The nodes take turns to invalidate a key that all of them hold. */
final class ConfirmedInvalidate implements Trial {
  static final String ROUND_TRIPS = "p50, in round trips";

  private final Stage stage;
  private final MemoryDatabase database = new MemoryDatabase(Long.MAX_VALUE);
  private final List<Contender> nodes;
  private final RedisCommands<String, String> redis;
  private final Duration interval;
  private final int count;

  ConfirmedInvalidate(Stage stage) {
    this.stage = stage;
    Setup setup = stage.setup(database).withFeatures(Feature.BULK_LOADER, Feature.PATIENCE);
    nodes = stage.fleet(setup);
    RedisClient client = RedisClient.create(setup.seedUri());
    stage.onClose(client::shutdown);
    redis = client.connect().sync();
    interval = Duration.ofMillis(stage.variation() == Variation.DELAY ? 5 : 2);
    count = (int) stage.slice().multipliedBy(2).dividedBy(interval);
  }

  @Override
  public void warmUp() {
    Crowd.during(4, stage.slice(), this::invalidate);
    Crowd.during(4, stage.slice().dividedBy(4), i -> redis.ping());
  }

  @Override
  public List<Figure> round() {
    nodes.forEach(node -> Keys.fill(node, KeyShape.LONG, 0, count));
    long version = database.write(0);
    Latency writes = Latency.paced(count, interval, this::invalidate);
    Latency pings = Latency.paced(count, interval, i -> redis.ping());
    check(verified(node(1).get(0L), 0).version() == version, "another node kept an old value");
    return List.of(
        Figure.lower(ROUND_TRIPS, writes.micros(50) / pings.micros(50)),
        Figure.lower("p50, µs", writes.micros(50)),
        Figure.lower("p99, µs", writes.micros(99)),
        Figure.context("`PING`, p50, µs", pings.micros(50)));
  }

  private void invalidate(long key) {
    node(key).invalidate(key);
  }

  private Contender node(long key) {
    return nodes.get((int) (key % nodes.size()));
  }
}
