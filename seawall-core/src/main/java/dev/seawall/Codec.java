package dev.seawall;

/**
 * Turns values into bytes and back, for a type that the built-in codec refuses or that has a format
 * of its own, such as a Protocol Buffers message. It is called from many threads at once.
 *
 * <p>Unless the type is deeply immutable or the cache shares its values, each caller's copy of a
 * value is made by {@link #copy}.
 *
 * @param <V> the type of the values
 */
public interface Codec<V> {
  /** Returns the bytes of a value. If this throws, the value is returned but not cached. */
  byte[] encode(V value) throws Exception;

  /** Returns a new value equal to the one that was encoded. If this throws, the entry is a miss. */
  V decode(byte[] bytes) throws Exception;

  /**
   * Returns an equal value that shares nothing mutable with this one. It runs on every hit, so
   * override it if there is a quicker way than through the bytes; an immutable value is its own
   * copy. It must succeed for any value that has been encoded or decoded.
   */
  default V copy(V value) throws Exception {
    return decode(encode(value));
  }

  /**
   * Returns a version label, such as {@code "product-v2"}. Entries written under another label are
   * misses, so change it whenever the meaning of the bytes changes.
   */
  String schema();
}
