package dev.seawall.demo.drill;

import java.time.Duration;
import java.util.Map;

/**
 * How big the drills are.
 *
 * @param rate the requests a second that each side gets
 * @param length how long a drill's requests keep coming
 * @param patience how long a request waits for a thread before it counts as an error
 * @param properties what the shop's nodes get on top of {@code shop.yaml}
 */
public record Scale(int rate, Duration length, Duration patience, Map<String, Object> properties) {
  public static final Scale FULL =
      new Scale(2_000, Duration.ofSeconds(7), Duration.ofSeconds(1), Map.of());

  int requests() {
    return (int) (rate * length.toMillis() / 1000);
  }
}
