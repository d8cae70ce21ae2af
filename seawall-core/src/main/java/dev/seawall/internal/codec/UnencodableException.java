package dev.seawall.internal.codec;

import dev.seawall.spi.UncacheableException;
import org.jspecify.annotations.Nullable;

/** A value would not come back equal. The message names the field and the reason, not the value. */
public final class UnencodableException extends UncacheableException {
  private final String reason;
  private @Nullable String place;

  UnencodableException(String reason) {
    this(reason, null);
  }

  UnencodableException(String reason, @Nullable Throwable cause) {
    super(null, cause);
    this.reason = reason;
  }

  /** One whose message is complete already. */
  static UnencodableException repeating(UncacheableException explained) {
    return new UnencodableException(String.valueOf(explained.getMessage()), explained).in("");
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
    return ((place == null ? "the value" : place) + " " + reason).stripLeading();
  }
}
