package dev.seawall.bench.row;

import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Latency;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Reads keys that are all in Redis, at a pace that every contender keeps with ease. */
final class RedisHitLatency implements Trial {
  private static final Duration INTERVAL = Duration.ofNanos(500_000);

  private final Stage stage;
  private final RedisHit hits;

  RedisHitLatency(Stage stage) {
    this.stage = stage;
    hits = new RedisHit(stage);
  }

  @Override
  public void warmUp() {
    Crowd.during(1, stage.slice(), hits::read);
  }

  @Override
  public List<Figure> round() {
    Duration time = stage.slice().multipliedBy(2);
    int count = (int) time.dividedBy(INTERVAL);
    List<Figure> figures = new ArrayList<>();
    hits.fromRedis(
        () -> {
          Latency latency = Latency.paced(count, INTERVAL, hits::read);
          figures.add(Figure.lower("p50 at 2,000 a second, µs", latency.micros(50)));
          figures.add(Figure.lower("p99 at 2,000 a second, µs", latency.micros(99)));
          return new Crowd.Work(count, time.toNanos());
        },
        1);
    return figures;
  }
}
