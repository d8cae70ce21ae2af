package dev.seawall.spi;

import dev.seawall.internal.codec.UntypedKeys;

/** Writes keys whose type is not declared, for a cache of {@code String} keys. */
public interface KeyTexts {
  /** Returns a writer, for any number of threads. */
  static KeyTexts with(Unwrappers unwrappers) {
    return new UntypedKeys(unwrappers);
  }

  /**
   * Returns a text that is the same on every JVM. A scalar or a list has the text that it has in a
   * typed cache, unless it is a string that looks like a list.
   *
   * @throws UncacheableException if the key has no stable text, or is over 4 KiB
   */
  String text(Object key);
}
