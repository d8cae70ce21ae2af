package dev.seawall.spring.internal.values;

import org.jspecify.annotations.Nullable;

/**
 * One entry of a Spring cache.
 *
 * @param value a method's result, without its {@code Optional}, future or publisher
 * @param type what it is encoded as
 * @param store false if {@code unless} vetoed it; true in every entry that is read back
 */
public record Cached(@Nullable Object value, ValueType type, boolean store) {
  /** Leaves out the value, which must not reach a log. */
  @Override
  public String toString() {
    return "Cached[" + type + "]";
  }
}
