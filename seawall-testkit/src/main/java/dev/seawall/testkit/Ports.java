package dev.seawall.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Finds free loopback ports. */
final class Ports {
  static final String HOST = "127.0.0.1";

  private Ports() {}

  /**
   * Returns a port that was free a moment ago. It lies below the range from which the system serves
   * outgoing connections, so none of those takes it while its server restarts.
   */
  static int free() {
    for (int attempt = 0; attempt < 1000; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(10_000, 32_000);
      try (ServerSocket probe = new ServerSocket()) {
        probe.bind(address(port));
        return port;
      } catch (IOException taken) {
        // The next attempt draws another port.
      }
    }
    throw new IllegalStateException("Found no free port on " + HOST);
  }

  static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
