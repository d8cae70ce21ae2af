package dev.seawall.bench.trial;

import static java.util.Objects.requireNonNull;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.Setup;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a trial runs on: an empty Redis, and nodes of one contender. Closing it stops them all. */
public final class Stage implements AutoCloseable {
  private static final int FLEET_SIZE = 4;

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Function<Setup, Contender> contender;
  private final Effort effort;
  private final Duration expiryTtl;
  private final RedisServer redis = RedisServer.start();
  private int caches;

  public Stage(Function<Setup, Contender> contender, Effort effort, Duration expiryTtl) {
    this.contender = contender;
    this.effort = effort;
    this.expiryTtl = expiryTtl;
    closers.push(redis::close);
  }

  public Effort effort() {
    return effort;
  }

  /** The TTL for rows that wait until entries expire. */
  public Duration expiryTtl() {
    return expiryTtl;
  }

  /** The defaults, for a new cache over {@code database}. */
  public Setup setup(Database database) {
    String name = "bench" + caches++;
    return new Setup(
        redis.uri(), name, database, Setup.DEFAULT_LOCAL_SIZE, Setup.DEFAULT_TTL, Set.of());
  }

  public Contender node(Setup setup) {
    Contender node = contender.apply(setup);
    onClose(node::close);
    return node;
  }

  /** Four nodes of one cache. They share this JVM, but no connection and no state. */
  public List<Contender> fleet(Setup setup) {
    return Stream.generate(() -> node(setup)).limit(FLEET_SIZE).toList();
  }

  /** Runs {@code closer} on closing, before those that were added earlier. */
  public void onClose(Runnable closer) {
    closers.push(closer);
  }

  /** A number from Redis's {@code INFO}. */
  public long redisInfo(String field) {
    return Long.parseLong(requireNonNull(redis.info("default").get(field)));
  }

  public long redisKeys() {
    return Long.parseLong(redis.text("DBSIZE"));
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
