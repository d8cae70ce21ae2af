package dev.seawall;

import dev.seawall.testkit.RedisDeployment;
import dev.seawall.testkit.RedisSentinel;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class SentinelContractTest extends RedisContract {
  @AutoClose private static RedisSentinel group;

  @BeforeAll
  static void startRedis() {
    group = RedisSentinel.start();
  }

  @Override
  RedisDeployment redis() {
    return group;
  }
}
