package dev.seawall;

import java.util.concurrent.CompletableFuture;

/** A warm-up that runs in the background. */
public interface WarmUp {
  /** How many of the keys have been read so far, whether loaded or found cached. */
  long keysDone();

  /**
   * Completes with the number of keys read, or with a loader's failure. Cancelling it stops the
   * warm-up, as {@link #cancel()} does.
   */
  CompletableFuture<Long> completion();

  /** Starts no further load. What is already cached stays. */
  default void cancel() {
    completion().cancel(false);
  }
}
