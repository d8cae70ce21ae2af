package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultProxyTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final FaultProxy proxy = FaultProxy.to(redis);

  private RespConnection connect(String greeting) throws IOException {
    RespConnection connection = new RespConnection(proxy.port());
    connection.call("ECHO", greeting);
    return connection;
  }

  @Test
  void cutClosesOnlyTheChosenConnections() throws IOException {
    try (RespConnection marked = connect("marker");
        RespConnection other = connect("hello")) {
      proxy.thatSent("marker").cut();

      assertThatThrownBy(() -> marked.call("PING")).isInstanceOf(IOException.class);
      assertThat(other.call("PING")).isEqualTo("PONG");
      assertThat(proxy.thatSent("hello").count()).isEqualTo(1);
    }
  }

  @Test
  void refusalSparesOpenConnectionsAndEndsOnHeal() throws IOException {
    try (RespConnection open = connect("hello")) {
      proxy.refuse();
      assertThatThrownBy(() -> connect("hello")).isInstanceOf(IOException.class);
      assertThat(open.call("PING")).isEqualTo("PONG");

      proxy.heal();
      connect("hello").close();
    }
  }

  @Test
  void swallowedConnectionLosesItsRequestsWhileNewOnesWork() throws IOException {
    try (RespConnection open = connect("hello")) {
      proxy.swallow();
      open.send("INCR", "count");
      try (RespConnection fresh = connect("hello")) {
        assertThat(fresh.call("INCR", "count")).isEqualTo(1L);
      }
      proxy.heal();
      assertThatThrownBy(open::read).isInstanceOf(IOException.class);
    }
  }

  @Test
  void blackHoleTakesNewConnectionsToo() throws IOException {
    proxy.blackHole();
    CapturedRequest seen = proxy.copy("INCR");
    try (RespConnection fresh = new RespConnection(proxy.port())) {
      fresh.send("INCR", "count");
      seen.awaitCaptured();
      proxy.heal();

      assertThatThrownBy(fresh::read).isInstanceOf(IOException.class);
      assertThat(redis.call("GET", "count")).isNull();
    }
  }

  @Test
  void delaysOfBothDirectionsAddUp() throws IOException {
    try (RespConnection client = connect("hello")) {
      proxy.delayRequests(Duration.ofMillis(40));
      proxy.delayReplies(Duration.ofMillis(60));
      long start = System.nanoTime();
      client.call("PING");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(100));
    }
  }

  @Test
  void heldRequestRunsOnReleaseThoughItsClientHasLeft() throws IOException {
    Hold hold = proxy.holdRequestsFrom("INCR");
    try (RespConnection client = connect("hello")) {
      client.send("INCR", "count");
    }
    hold.awaitHeld();
    assertThat(redis.call("GET", "count")).isNull();

    hold.release();
    Waits.until("the request has run", () -> "1".equals(redis.call("GET", "count")));
  }

  @Test
  void heldReplyArrivesOnReleaseWithTheOldValue() throws IOException {
    Hold hold = proxy.holdRepliesAfter("INCR");
    try (RespConnection client = connect("hello")) {
      client.send("INCR", "count");
      hold.awaitHeld();
      assertThat(redis.call("INCR", "count")).isEqualTo(2L);

      hold.release();
      assertThat(client.read()).isEqualTo(1L);
    }
  }

  @Test
  void capturedRequestRunsOncePerDelivery() throws IOException {
    CapturedRequest request = proxy.capture("INCR");
    try (RespConnection client = connect("hello")) {
      client.send("INCR", "count");

      assertThat(request.deliver()).containsExactly(1L);
      assertThat(request.deliver()).containsExactly(2L);
    }
  }
}
