package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import org.junit.jupiter.api.Test;

class RedisSentinelTest {
  @Test
  void dataFollowsAKilledPrimaryAndThenAManualFailover() {
    try (RedisSentinel redis = RedisSentinel.start(2);
        RedisClient client = RedisClient.create(redis.uri())) {
      RedisServer first = redis.primary();
      client.connect().sync().set("key", "value");
      redis.awaitReplication();

      first.kill();
      RedisServer second = redis.awaitPrimaryOtherThan(first);
      redis.awaitHealthy();
      RedisServer third = redis.failover();

      assertThat(redis.replicas()).containsExactlyInAnyOrder(first, second);
      assertThat(third.isPrimary()).isTrue();
      assertThat(third.call("GET", "key")).isEqualTo("value");
    }
  }
}
