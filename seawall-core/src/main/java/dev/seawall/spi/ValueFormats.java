package dev.seawall.spi;

import dev.seawall.internal.codec.Catalog;
import java.lang.reflect.Type;

/**
 * The built-in codec, for a framework whose applications list no subclasses. Its formats share one
 * growing set of known classes. A class joins it only by being named or returned by code in this
 * JVM, never through an entry: one that refers to an unknown class fails to decode.
 */
public interface ValueFormats {
  /** The bytes and copies of the values of one declared type. */
  interface Format<V> {
    /** Returns a hash of the type and its fields. It is the same on every JVM. */
    long fingerprint();

    /**
     * Returns the bytes of a value.
     *
     * @throws UncacheableException if it would not come back equal
     */
    byte[] encode(V value);

    /**
     * Returns a new value of the declared type.
     *
     * @throws RuntimeException if these are not the bytes of one
     */
    V decode(byte[] bytes, int offset, int length);

    /**
     * Returns a deep copy of a value that this format has encoded, decoded or copied. It shares
     * only deeply immutable parts, which may be the whole value.
     */
    V copy(V value);
  }

  /** Returns formats that know only the JDK's types so far. */
  static ValueFormats with(Unwrappers unwrappers) {
    return Catalog.growing(unwrappers);
  }

  /**
   * Makes a class known, with those that its fields name.
   *
   * @throws IllegalArgumentException naming the field, if it can never round-trip
   */
  void allow(Class<?> type);

  /**
   * Returns the format of a type. The classes that it names become known, and so do those of the
   * values that it is given to encode.
   *
   * @throws IllegalArgumentException naming the field, if the type can never round-trip
   */
  Format<Object> declared(Type type);

  /** Returns a format of any value that consists of JDK types and known classes. */
  Format<Object> anyKnown();
}
