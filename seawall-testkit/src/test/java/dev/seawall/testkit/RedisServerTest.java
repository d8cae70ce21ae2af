package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class RedisServerTest {
  @Test
  void callsReturnRepliesAndAreCounted() {
    try (RedisServer redis = RedisServer.start()) {
      redis.call("SET", "key", "海堤");

      assertThat(redis.call("MGET", "key", "other")).isEqualTo(Arrays.asList("海堤", null));
      assertThat(redis.call("DBSIZE")).isEqualTo(1L);
      assertThat(redis.commandCalls("MGET")).isEqualTo(1);
      assertThat(redis.commandCalls("GET")).isZero();
      assertThatThrownBy(() -> redis.call("INCR", "key")).hasMessageContaining("not an integer");
    }
  }

  @Test
  void restartKeepsOnlyWhatWasSaved() {
    try (RedisServer redis = RedisServer.start()) {
      redis.call("SET", "key", "old");
      Path snapshot = redis.snapshot();
      redis.call("SET", "key", "saved");
      redis.stop();
      redis.restart();
      redis.call("SET", "key", "lost");
      redis.restart();
      assertThat(redis.call("GET", "key")).isEqualTo("saved");

      redis.restartFrom(snapshot);
      assertThat(redis.call("GET", "key")).isEqualTo("old");
    }
  }

  @Test
  void appendOnlyFileSurvivesAKill() {
    try (RedisServer redis = RedisServer.startWithAof()) {
      redis.call("SET", "key", "kept");
      redis.restart();
      assertThat(redis.call("GET", "key")).isEqualTo("kept");
    }
  }

  @Test
  void frozenServerAnswersOnlyAfterTheThaw() {
    try (RedisServer redis = RedisServer.start()) {
      redis.freeze();
      CompletableFuture<String> reply = CompletableFuture.supplyAsync(() -> redis.text("PING"));
      assertThatThrownBy(() -> reply.get(100, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      redis.thaw();
      assertThat(reply.join()).isEqualTo("PONG");
    }
  }

  @Test
  void passwordsAndRulesBindClientsButNotTheKit() throws IOException {
    try (RedisServer redis = RedisServer.start("--requirepass", "it's secret");
        RespConnection client = new RespConnection(redis.port())) {
      assertThat(redis.addUser("app", "word", "+@all", "-info")).startsWith("redis://app:word@");

      assertThatThrownBy(() -> client.call("PING")).hasMessageContaining("NOAUTH");
      assertThat(client.call("AUTH", "it's secret")).isEqualTo("OK");
      client.call("AUTH", "app", "word");
      assertThatThrownBy(() -> client.call("INFO")).hasMessageContaining("NOPERM");
    }
  }

  @Test
  void badOptionFailsWithTheServersOwnWords() {
    assertThatThrownBy(() -> RedisServer.start("--maxmemory", "plenty"))
        .hasMessageContaining("must be a memory value");
  }

  @Test
  void tlsServerIsTrustedOnlyOnRequest() {
    try (TlsCertificate certificate = TlsCertificate.create();
        RedisServer redis = RedisServer.startWithTls(certificate);
        RedisClient client = RedisClient.create(redis.uri())) {
      assertThatThrownBy(client::connect).hasStackTraceContaining("SSLHandshakeException");
      certificate.trustInThisJvm();
      assertThat(client.connect().sync().ping()).isEqualTo("PONG");
    }
  }
}
