package dev.seawall.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a request that a {@link FaultProxy} has kept, to be delivered late or repeatedly.
 */
public final class CapturedRequest {
  private static final String END = "end of the captured request";

  private final CompletableFuture<byte[]> bytes = new CompletableFuture<>();
  private final int targetPort;

  CapturedRequest(int targetPort) {
    this.targetPort = targetPort;
  }

  void set(byte[] request) {
    bytes.complete(request);
  }

  /** Waits until the request has been captured. */
  public void awaitCaptured() {
    Waits.forResult("the proxy captures a request", bytes);
  }

  /**
   * Sends the request to the server on a new connection, as the default user, and waits until it
   * has run.
   *
   * @return one reply for each command that the client had sent in the same packet
   * @throws IllegalStateException on an error reply, lest a test pass because nothing ran
   */
  public List<@Nullable Object> deliver() {
    awaitCaptured();
    try (RespConnection connection = new RespConnection(targetPort)) {
      connection.write(bytes.join());
      connection.send("ECHO", END);
      List<@Nullable Object> replies = new ArrayList<>();
      for (Object reply = connection.read(); !END.equals(reply); reply = connection.read()) {
        if (reply instanceof RespConnection.Failure failure) {
          throw new IllegalStateException("The captured request failed: " + failure.message());
        }
        replies.add(reply);
      }
      return replies;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
