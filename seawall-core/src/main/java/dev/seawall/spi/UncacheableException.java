package dev.seawall.spi;

import org.jspecify.annotations.Nullable;

/**
 * A key, value or type cannot be cached. The message names the place and the reason and never the
 * content, so when a {@link dev.seawall.Codec} throws this, the cache's warning repeats it.
 */
public class UncacheableException extends RuntimeException {
  /** Makes one with a message that may be logged. */
  public UncacheableException(@Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
