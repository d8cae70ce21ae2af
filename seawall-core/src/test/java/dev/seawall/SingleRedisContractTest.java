package dev.seawall;

import dev.seawall.testkit.RedisDeployment;
import dev.seawall.testkit.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class SingleRedisContractTest extends RedisContract {
  @AutoClose private static RedisServer server;

  @BeforeAll
  static void startRedis() {
    server = RedisServer.start();
  }

  @Override
  RedisDeployment redis() {
    return server;
  }
}
