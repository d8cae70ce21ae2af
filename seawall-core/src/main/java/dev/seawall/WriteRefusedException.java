package dev.seawall;

/**
 * The write was not run, because its mark could not be confirmed and the cache was built with
 * {@code refuseUnconfirmedWrites()}. It is safe to try again.
 */
public final class WriteRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WriteRefusedException(String message) {
    super(message);
  }
}
