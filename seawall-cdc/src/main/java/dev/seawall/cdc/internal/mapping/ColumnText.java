package dev.seawall.cdc.internal.mapping;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.temporal.Temporal;
import java.util.UUID;

/** The text of a column's value, which is that of the key part with the same value. */
public final class ColumnText {
  public static final int UUID_BYTES = 16;

  private ColumnText() {}

  /**
   * Returns the text of a value.
   *
   * @throws IllegalArgumentException if no key holds values of its kind
   */
  public static String of(Object value) {
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    } else if (value instanceof byte[] bytes && bytes.length == UUID_BYTES) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new UUID(halves.getLong(), halves.getLong()).toString();
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof CharSequence
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte
        || value instanceof BigInteger
        || value instanceof Boolean
        || value instanceof UUID
        || value instanceof Temporal) {
      return value.toString();
    }
    throw new IllegalArgumentException("A " + value.getClass().getSimpleName() + " is no key");
  }
}
