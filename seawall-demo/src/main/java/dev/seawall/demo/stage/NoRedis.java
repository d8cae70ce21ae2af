package dev.seawall.demo.stage;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The lack of a Redis. */
record NoRedis() implements Redis {
  @Override
  public @Nullable String uri() {
    return null;
  }

  @Override
  public Optional<String> whyNoOutage() {
    return Optional.of("there is no Redis");
  }

  @Override
  public void beginOutage() {
    throw new IllegalStateException("There is no Redis");
  }

  @Override
  public void endOutage() {
    throw new IllegalStateException("There is no Redis");
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return "no Redis (cache-aside uses a map in its place)";
  }
}
