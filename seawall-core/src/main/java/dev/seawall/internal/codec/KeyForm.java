package dev.seawall.internal.codec;

import java.util.List;
import java.util.stream.Stream;

/** How a key, or one part of a composite key, becomes text and is read back. */
sealed interface KeyForm permits ScalarKey, ListKey, RecordKey {
  /**
   * Chooses the form of a type.
   *
   * @param place what has this type, for messages
   * @param enclosing the records that this type is a part of
   */
  static KeyForm of(Generic type, String place, List<Generic> enclosing) {
    if (enclosing.contains(type)) {
      throw unsupported(type, place, "it contains itself. Use a List of its parts.");
    }
    if (type.raw().isRecord()) {
      return new RecordKey(
          type, place, Stream.concat(enclosing.stream(), Stream.of(type)).toList());
    }
    if (type.raw() == List.class) {
      return new ListKey(of(type.argument(0), "an element of " + place, enclosing));
    }
    ScalarKey scalar = ScalarKey.of(type.raw());
    if (scalar == null) {
      throw unsupported(
          type,
          place,
          "it has no stable text. Use a number, boolean, char, String, UUID, enum or java.time"
              + " type, or a record or List of those.");
    }
    return scalar;
  }

  static IllegalArgumentException unsupported(Generic type, String place, String reason) {
    return new IllegalArgumentException(type + " cannot be the type of " + place + ": " + reason);
  }

  static <T> T cast(Class<T> type, Object part) {
    if (!type.isInstance(part)) {
      throw new IllegalArgumentException(
          "The key is or holds a %s where the cache declares %s. Convert it."
              .formatted(part.getClass().getName(), type.getName()));
    }
    return type.cast(part);
  }

  String format(Object part);

  /** May accept text that {@link #format} never writes: the caller compares the two. */
  Object parse(String text);

  /** Whether parts are immutable, and equal whenever their text is. */
  boolean exact();
}
