package dev.seawall;

/**
 * A read failed: its loader threw a checked exception, the load timed out, or the caller was
 * interrupted. The cause says which. A loader's unchecked exceptions reach the caller unwrapped.
 */
public final class LoadException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LoadException(String message, Throwable cause) {
    super(message, cause);
  }
}
