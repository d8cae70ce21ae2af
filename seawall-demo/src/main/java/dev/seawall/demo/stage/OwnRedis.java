package dev.seawall.demo.stage;

import dev.seawall.testkit.RedisServer;
import java.util.Optional;

/** A server that the demo has started, and so may kill. */
record OwnRedis(RedisServer server) implements Redis {
  @Override
  public String uri() {
    return server.uri();
  }

  @Override
  public Optional<String> whyNoOutage() {
    return Optional.empty();
  }

  @Override
  public void beginOutage() {
    server.kill();
  }

  @Override
  public void endOutage() {
    server.restart();
  }

  @Override
  public void close() {
    server.close();
  }

  @Override
  public String toString() {
    return "a Redis of the demo's own";
  }
}
