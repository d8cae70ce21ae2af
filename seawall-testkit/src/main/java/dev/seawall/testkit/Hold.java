package dev.seawall.testkit;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Traffic that a {@link FaultProxy} keeps back, in order, until it is released. */
public final class Hold implements AutoCloseable {
  private final CompletableFuture<Boolean> held = new CompletableFuture<>();
  private final CountDownLatch released = new CountDownLatch(1);

  Hold() {}

  void block() throws InterruptedException {
    held.complete(true);
    released.await();
  }

  /** Waits until something is being kept back. */
  public void awaitHeld() {
    Waits.forResult("the proxy holds something", held);
  }

  /** Forwards what was kept back, and all that follows. */
  public void release() {
    released.countDown();
  }

  /** Does the same as {@link #release}. */
  @Override
  public void close() {
    release();
  }
}
