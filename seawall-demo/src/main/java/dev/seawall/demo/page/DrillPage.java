package dev.seawall.demo.page;

import dev.seawall.demo.drill.Drill;
import dev.seawall.demo.drill.Drills;
import dev.seawall.demo.drill.Sample;
import dev.seawall.demo.drill.Scale;
import dev.seawall.demo.stage.Refusal;
import dev.seawall.demo.stage.Stage;
import dev.seawall.demo.stage.Stop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.springframework.core.NestedExceptionUtils;

/** The shop with its page, serving until it is told to stop. */
public final class DrillPage implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(50);

  private final Stop stop;
  private final Board board;
  private final Drills drills;

  public DrillPage(Stage stage, Scale scale, int port) {
    stop = stage.stop();
    board = new Board(stage, scale);
    List<Object> beans = List.of(board, new OwnOriginFilter(), new SharedAssets());
    drills = new Drills(stage, scale, new Drills.Web(port, beans));
  }

  /** Refuses a busy port before anything is started for it. */
  public static void requireFree(int port) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    } catch (IOException e) {
      throw new Refusal(
          "Cannot listen on 127.0.0.1:%d: %s. Choose another port with --port, or a free one with --port 0."
              .formatted(port, e.getMessage()));
    }
  }

  public String url() {
    return drills.url();
  }

  /** See {@link Drills#warmUp}. */
  public void warmUp() {
    drills.warmUp();
  }

  /** Runs the drills that the page asks for, on this thread, until the stop is requested. */
  public void serve() {
    while (!stop.isRequested()) {
      Drill drill = board.next();
      if (drill == null) {
        LockSupport.parkNanos(POLL.toNanos());
      } else {
        run(drill);
      }
    }
  }

  private void run(Drill drill) {
    try {
      Sample totals = drills.run(drill, sample -> board.change(drill, card -> card.with(sample)));
      board.change(drill, card -> card.ended(totals));
    } catch (RuntimeException e) {
      String why = "It broke off: " + NestedExceptionUtils.getMostSpecificCause(e);
      board.change(drill, card -> Card.of(drill, Card.State.FAILED, why));
    }
  }

  @Override
  public void close() {
    drills.close();
  }
}
