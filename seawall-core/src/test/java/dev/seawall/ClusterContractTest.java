package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.testkit.RedisCluster;
import dev.seawall.testkit.RedisDeployment;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ClusterContractTest extends RedisContract {
  @AutoClose private static RedisCluster cluster;

  @BeforeAll
  static void startRedis() {
    cluster = RedisCluster.start();
  }

  @Override
  RedisDeployment redis() {
    return cluster;
  }

  @Test
  void keysWithBracesSpreadOverAllShards() throws Exception {
    Cache<String, String> cache =
        node().cache("{names}", String.class, String.class).build(key -> key);
    List<String> keys = ids(200).stream().map(id -> "{tag}" + id).toList();

    assertThat(cache.getAll(keys)).hasSize(200);

    assertThat(cache.stats().directLoads()).isZero();
    assertThat(cluster.primaries())
        .hasSize(3)
        .allSatisfy(
            shard -> assertThat(shard.list("KEYS", prefix() + "*tag*")).hasSizeGreaterThan(30));
  }
}
