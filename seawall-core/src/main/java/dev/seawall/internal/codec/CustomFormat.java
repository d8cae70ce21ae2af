package dev.seawall.internal.codec;

import dev.seawall.Codec;
import java.util.Arrays;
import java.util.Objects;

/** The format of a user's {@link Codec}. */
record CustomFormat<V>(Class<?> type, Codec<V> codec) implements Format {
  @Override
  public String schema() {
    return "custom " + Objects.requireNonNull(codec.schema(), "Codec.schema() returned null");
  }

  @Override
  public byte[] write(Object value) {
    byte[] bytes = encode(value);
    // Reading it back now is what lets a later copy count on succeeding.
    readBack(bytes);
    return bytes;
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    try {
      Object value = codec.decode(Arrays.copyOfRange(bytes, offset, offset + length));
      return Objects.requireNonNull(type.cast(value), "Codec.decode returned null");
    } catch (Exception e) {
      throw new IllegalArgumentException(codec.getClass().getName() + " failed to decode.", e);
    }
  }

  @Override
  public Object copy(Object value) {
    return readBack(encode(value));
  }

  @SuppressWarnings("unchecked") // Values reach a format as V only.
  private byte[] encode(Object value) {
    try {
      return Objects.requireNonNull(codec.encode((V) value), "Codec.encode returned null");
    } catch (Exception e) {
      throw new UnencodableException("could not be encoded by " + codec.getClass().getName(), e);
    }
  }

  private Object readBack(byte[] bytes) {
    try {
      return read(bytes, 0, bytes.length);
    } catch (IllegalArgumentException e) {
      throw new UnencodableException("could not be decoded by " + codec.getClass().getName(), e);
    }
  }
}
