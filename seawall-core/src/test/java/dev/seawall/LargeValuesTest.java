package dev.seawall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.Hold;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A reply of many large values misses the deadline, so a node has to learn to ask for fewer. */
class LargeValuesTest {
  private static final String MEBIBYTE = "x".repeat(1 << 20);
  private static final List<Long> IDS = LongStream.range(0, 12).boxed().toList();

  private static Cache<Long, String> cache(Fleet fleet, String uri) {
    Duration slack = Duration.ofSeconds(2);
    Seawall node = fleet.node(uri, builder -> builder.leaseTime(slack).redisDeadline(slack));
    return Fleet.rows(node).localSize(0).build(id -> MEBIBYTE);
  }

  private static long callsToReadAll(Cache<Long, String> cache, RedisServer redis) {
    redis.call("CONFIG", "RESETSTAT");
    assertThat(cache.getAll(IDS).size()).isEqualTo(IDS.size());
    String stats = redis.info("commandstats").getOrDefault("cmdstat_mget", "calls=0,");
    return Long.parseLong(stats.substring("calls=".length(), stats.indexOf(',')));
  }

  @Test
  void nodeAsksForFewAtATimeOnceItHasFilledSomeOrMissedAReply() throws Exception {
    try (Fleet fleet = new Fleet()) {
      RedisServer redis = fleet.own(RedisServer.start());
      FaultProxy proxy = fleet.own(FaultProxy.to(redis));
      Cache<Long, String> filler = cache(fleet, redis.uri());
      IDS.forEach(filler::get);
      Fleet.awaitFills(filler, List.of(0L));
      assertThat(callsToReadAll(filler, redis)).isGreaterThanOrEqualTo(3);

      Cache<Long, String> newcomer = cache(fleet, proxy.uri());
      try (Hold tooSlow = proxy.holdReplies()) {
        newcomer.getAll(IDS);
        tooSlow.awaitHeld();
      }
      await().until(() -> newcomer.get(0L) != null && newcomer.stats().redisHits() > 0);
      assertThat(callsToReadAll(newcomer, redis)).isGreaterThanOrEqualTo(3);
    }
  }
}
