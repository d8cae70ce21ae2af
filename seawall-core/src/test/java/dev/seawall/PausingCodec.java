package dev.seawall;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.seawall.Rows.Pause;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Plain text, which a proxy can look for. It can stop a read between reply and install. */
final class PausingCodec implements Codec<String> {
  private final Queue<Pause> pauses = new ConcurrentLinkedQueue<>();

  Pause pauseNextDecode() {
    Pause pause = new Pause();
    pauses.add(pause);
    return pause;
  }

  @Override
  public byte[] encode(String value) {
    return value.getBytes(UTF_8);
  }

  @Override
  public String decode(byte[] bytes) throws InterruptedException {
    Pause pause = pauses.poll();
    if (pause != null) {
      pause.stopHere();
    }
    return new String(bytes, UTF_8);
  }

  @Override
  public String schema() {
    return "text";
  }
}
