package dev.seawall;

/**
 * The write given to {@link Cache#update} threw a checked exception, which is the cause. Its keys
 * were invalidated all the same. A write's unchecked exceptions reach the caller unwrapped.
 */
public final class WriteException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WriteException(String message, Throwable cause) {
    super(message, cause);
  }
}
