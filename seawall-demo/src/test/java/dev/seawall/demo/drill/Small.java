package dev.seawall.demo.drill;

import java.time.Duration;
import java.util.Map;

/** Drills of a size for tests. Nothing in them fails because the machine is busy. */
public final class Small {
  private Small() {}

  public static Scale scale(Duration length) {
    return new Scale(
        1_000,
        length,
        Duration.ofMinutes(1),
        Map.of(
            "seawall.caches.offers.ttl", length.multipliedBy(3).dividedBy(7).toMillis() + "ms",
            "seawall.caches.products.rebuild-filter-every", "2s",
            "seawall.redis-deadline", "20s",
            "seawall.guard.max-wait", "30s"));
  }
}
