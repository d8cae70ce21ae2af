package dev.seawall;

/** A read needed the database, the {@link Guard} refused the load, and there was no fallback. */
public final class OverloadedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Has no stack trace: refusals come in floods, and must cost less than the loads they shed. */
  public OverloadedException(String message) {
    super(message, null, false, false);
  }
}
