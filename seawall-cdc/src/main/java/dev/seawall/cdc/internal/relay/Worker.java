package dev.seawall.cdc.internal.relay;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A thread that works until it fails or is stopped. */
final class Worker implements AutoCloseable {
  interface Work {
    void run() throws Exception;
  }

  private static final long STOP_MILLIS = 2_000;

  private final Thread thread;
  private volatile @Nullable Exception failure;

  Worker(String name, Work work) {
    thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (Exception e) {
                failure = e;
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Throws what ended the work, if it has ended. */
  void check() throws Exception {
    if (!thread.isAlive()) {
      Exception cause = failure;
      throw cause != null ? cause : new IOException(thread.getName() + " has ended");
    }
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
