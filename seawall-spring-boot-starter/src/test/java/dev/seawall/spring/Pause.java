package dev.seawall.spring;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds a method at a chosen point, until the test lets it go on. */
public final class Pause {
  private final AtomicInteger arrived = new AtomicInteger();
  private final CountDownLatch released = new CountDownLatch(1);

  public <T> T then(T value) throws InterruptedException {
    arrived.incrementAndGet();
    released.await();
    return value;
  }

  public void awaitArrivals(int count) {
    Callers.until(() -> arrived.get() >= count);
  }

  public int arrivals() {
    return arrived.get();
  }

  public void release() {
    released.countDown();
  }
}
