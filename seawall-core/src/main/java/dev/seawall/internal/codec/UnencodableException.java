package dev.seawall.internal.codec;

import org.jspecify.annotations.Nullable;

/** A value would not come back equal. The message names the field and the reason, not the value. */
public final class UnencodableException extends RuntimeException {
  private final String reason;
  private @Nullable String place;

  UnencodableException(String reason) {
    this(reason, null);
  }

  UnencodableException(String reason, @Nullable Throwable cause) {
    super(cause);
    this.reason = reason;
  }

  /** Names the field, unless one nearer to the fault has been named. */
  UnencodableException in(String field) {
    if (place == null) {
      place = field;
    }
    return this;
  }

  @Override
  public String getMessage() {
    return (place == null ? "the value" : place) + " " + reason;
  }
}
