package dev.seawall.demo.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.RedisSentinel;
import dev.seawall.testkit.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgres://me:s3cret@127.0.0.1:PORT/shop | must start with",
        "jdbc:mariadb://me:s3cret@127.0.0.1:PORT/shop | after the database",
        "jdbc:postgresql://127.0.0.1:PORT/shop?user=me&password=s3cret | Cannot connect",
        "jdbc:postgresql://127.0.0.1:x/shop?password=s3cret | Cannot connect",
        "jdbc:mysql://127.0.0.1:PORT/shop?user=me&password=s3cret | Cannot connect",
        "jdbc:h2:relative;PASSWORD=s3cret | Cannot connect"
      })
  void aBadJdbcUrlIsRefusedWithoutItsPassword(String url, String reason) {
    try (RedisServer nothing = RedisServer.start();
        FaultProxy hangsUp = FaultProxy.to(nothing)) {
      hangsUp.refuse();
      nothing.kill();
      assertRefused(() -> Database.at(url.replace("PORT", "" + hangsUp.port())), reason);
    }
  }

  @Test
  void aBadRedisIsRefusedWithoutItsPassword() {
    try (RedisServer redis = RedisServer.start("--requirepass", "other")) {
      String uri = redis.uri("", "s3cret");
      assertRefused(() -> Redis.at(uri), "WRONGPASS");
      assertRefused(() -> Redis.at(redis.uri("", "s3cret/1")), "malformed");
      assertRefused(() -> Redis.at(uri + "," + redis.address()), "Cluster");
      redis.kill();
      assertRefused(() -> Redis.at(uri), "Connection refused");
    }
  }

  @Test
  void aRedisThatNoProxyCanStandBeforeHasNoOutage() {
    try (RedisSentinel sentinel = RedisSentinel.start();
        Redis redis = Redis.at(sentinel.uri())) {
      assertThat(redis.whyNoOutage().orElseThrow()).contains("never kills your Redis");
    }
  }

  private static void assertRefused(Runnable use, String reason) {
    assertThatThrownBy(use::run)
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }
}
