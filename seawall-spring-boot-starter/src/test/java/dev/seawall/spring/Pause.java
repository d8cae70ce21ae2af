package dev.seawall.spring;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds a method at a chosen point, until the test lets it go on. */
final class Pause {
  private final AtomicInteger arrived = new AtomicInteger();
  private final CountDownLatch released = new CountDownLatch(1);

  <T> T then(T value) throws InterruptedException {
    arrived.incrementAndGet();
    released.await();
    return value;
  }

  void awaitArrivals(int count) {
    Callers.until(() -> arrived.get() >= count);
  }

  int arrivals() {
    return arrived.get();
  }

  void release() {
    released.countDown();
  }
}
