package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeProcessTest {
  static final class Greeter {
    public static void main(String[] args) {
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(
              name -> System.out.println(System.getProperty("greeting") + " " + name + args[0]));
    }
  }

  static final class Broken {
    public static void main(String[] args) {
      System.out.println(Integer.parseInt(args[0]));
    }
  }

  /** Listens on a port, which shows that it is alive, and tells the port. */
  static final class Listener {
    public static void main(String[] args) throws IOException, InterruptedException {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        System.out.println(socket.getLocalPort());
        new CountDownLatch(1).await();
      }
    }
  }

  static final class Parent {
    public static void main(String[] args) throws IOException {
      System.out.println(NodeProcess.start(Listener.class).readLine());
      System.in.readAllBytes();
    }
  }

  @Test
  void nodeAnswersExceptWhileFrozen() {
    try (NodeProcess node = NodeProcess.start(List.of("-Dgreeting=hello"), Greeter.class, "!")) {
      assertThat(node.ask("you")).isEqualTo("hello you!");

      node.freeze();
      node.send("海堤");
      assertThatThrownBy(() -> node.readLine(Duration.ofMillis(100)))
          .hasMessageContaining("printed nothing");
      node.thaw();
      assertThat(node.readLine()).isEqualTo("hello 海堤!");

      node.kill();
      assertThatThrownBy(node::readLine).hasMessageContaining("exited with status 137");
    }
  }

  @Test
  void failureQuotesTheNodesStandardError() {
    try (NodeProcess node = NodeProcess.start(Broken.class, "seven")) {
      assertThatThrownBy(node::readLine).hasMessageContainingAll("NumberFormatException", "seven");
    }
  }

  @Test
  void nodeExitsWhenItsParentIsKilled(@TempDir Path directory) throws IOException {
    try (NodeProcess parent =
            NodeProcess.start(List.of("-Djava.io.tmpdir=" + directory), Parent.class);
        RespConnection toOrphan = new RespConnection(Integer.parseInt(parent.readLine()))) {
      ProcessHandle.of(parent.pid()).orElseThrow().destroyForcibly();

      assertThatThrownBy(toOrphan::read).isInstanceOfAny(EOFException.class, SocketException.class);
    }
  }
}
