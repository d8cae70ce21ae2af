package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WriteAfterCloseTest {
  @Test
  void writeThatEndsAfterItsNodeClosedIsLoggedAsUndelivered() throws Exception {
    try (Fleet fleet = new Fleet();
        HealthLog log = new HealthLog(fleet.namespace)) {
      String uri = fleet.own(RedisServer.start()).uri();
      Seawall node = fleet.node(uri, builder -> builder.redisDeadline(Duration.ofSeconds(5)));
      Cache<Long, String> cache = Fleet.rows(node).build(id -> "v1");

      assertThat(cache.update(1L, node::close)).isEqualTo(Confirmation.PENDING);
      assertThat(log.lines()).anyMatch(line -> line.contains("that Redis never took (1 keys)"));
    }
  }
}
