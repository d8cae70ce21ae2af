package dev.seawall.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import dev.seawall.spring.Callers;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class NodeHealthTest {
  @Test
  void openBreakerShowsAsDegraded() {
    try (Seawall seawall = Seawall.builder().namespace("shop").build()) {
      NodeHealth health = new NodeHealth(seawall);
      Cache<Long, String> rows =
          seawall
              .cache("rows", Long.class, String.class)
              .ttl(Duration.ofHours(1))
              .build(
                  id -> {
                    throw new ConnectException();
                  });
      assertThat(health.report().status()).isEqualTo("UP");

      AtomicLong ids = new AtomicLong();
      Callers.until(
          () ->
              catchThrowable(() -> rows.get(ids.incrementAndGet())) != null
                  && seawall.stats().breakerOpen());

      assertThat(health.report().status()).isEqualTo("DEGRADED");
      assertThat(health.report().details())
          .containsEntry("breakerOpen", true)
          .containsEntry("auditMismatches", 0L);
    }
  }
}
