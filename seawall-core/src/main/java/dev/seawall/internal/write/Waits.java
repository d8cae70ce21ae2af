package dev.seawall.internal.write;

import dev.seawall.WriteRefusedException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** How a blocking caller waits for a step of the write path. */
public final class Waits {
  private Waits() {}

  /**
   * The wait is short and bounded, and an interrupt does not cut it off: that would leave the
   * caller not knowing what other nodes serve.
   */
  public static <T> T join(CompletableFuture<T> step) {
    try {
      return step.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof WriteRefusedException refused
          ? new WriteRefusedException(String.valueOf(refused.getMessage()))
          : e;
    }
  }
}
