package dev.seawall.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** The immutable value: three numbers and two strings. */
public record Product(long id, long version, long cents, String name, String description)
    implements Item {
  /** The usual size of the fields together. */
  public static final int BYTES = 200;

  private static final int NAME_BYTES = 24;
  private static final int NAME_OFFSET = 3 * Long.BYTES;
  private static final int DESCRIPTION_OFFSET = NAME_OFFSET + NAME_BYTES;

  /** The row {@code id} at {@code version}. It shares no string with another row. */
  public static Product of(long id, long version) {
    return of(id, version, BYTES);
  }

  static Product of(long id, long version, int bytes) {
    String text = (id + " harbour lantern in brass, ").repeat(7);
    return new Product(
        id,
        version,
        id * 31 + 99,
        text.substring(0, NAME_BYTES),
        text.substring(0, bytes - DESCRIPTION_OFFSET));
  }

  /** A fixed layout, cheaper than any library's, for contenders that bring no codec. */
  public byte[] toBytes() {
    return ByteBuffer.allocate(DESCRIPTION_OFFSET + description.length())
        .putLong(id)
        .putLong(version)
        .putLong(cents)
        .put(name.getBytes(UTF_8))
        .put(description.getBytes(UTF_8))
        .array();
  }

  /** The reverse of {@link #toBytes}. */
  public static Product fromBytes(byte[] bytes) {
    return fromBytes(bytes, 0, bytes.length);
  }

  static Product fromBytes(byte[] bytes, int offset, int length) {
    ByteBuffer numbers = ByteBuffer.wrap(bytes, offset, length);
    return new Product(
        numbers.getLong(),
        numbers.getLong(),
        numbers.getLong(),
        new String(bytes, offset + NAME_OFFSET, NAME_BYTES, UTF_8),
        new String(bytes, offset + DESCRIPTION_OFFSET, length - DESCRIPTION_OFFSET, UTF_8));
  }
}
