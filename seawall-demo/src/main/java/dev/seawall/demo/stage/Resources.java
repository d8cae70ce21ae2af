package dev.seawall.demo.stage;

import java.util.ArrayDeque;
import java.util.Deque;

/** Things to close, newest first. One that fails does not keep the others open. */
public final class Resources implements AutoCloseable {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  public <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public void close() {
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        System.err.println("Could not clean up: " + e.getMessage());
      }
    }
  }
}
