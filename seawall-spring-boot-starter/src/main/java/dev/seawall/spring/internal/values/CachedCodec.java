package dev.seawall.spring.internal.values;

import dev.seawall.Codec;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An entry is the fingerprint of its type, and then its value unless that is null.
 *
 * @param types finds a type by its fingerprint
 */
record CachedCodec(Function<Long, @Nullable ValueType> types) implements Codec<Cached> {
  @Override
  public byte[] encode(Cached entry) {
    var format = entry.type().format;
    byte[] body = entry.value() == null ? new byte[0] : format.encode(entry.value());
    return ByteBuffer.allocate(Long.BYTES + body.length)
        .putLong(format.fingerprint())
        .put(body)
        .array();
  }

  @Override
  public Cached decode(byte[] bytes) {
    ValueType type = types.apply(ByteBuffer.wrap(bytes).getLong());
    if (type == null) {
      throw new IllegalArgumentException("The entry is of a type that this node does not know.");
    }
    int length = bytes.length - Long.BYTES;
    Object value = length == 0 ? null : type.format.decode(bytes, Long.BYTES, length);
    return new Cached(value, type, true);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An immutable value is its own copy.
  public Cached copy(Cached entry) {
    Object value = entry.value();
    Object copy = value == null ? null : entry.type().format.copy(value);
    return copy == value ? entry : new Cached(copy, entry.type(), entry.store());
  }

  @Override
  public String schema() {
    return "spring-1";
  }
}
