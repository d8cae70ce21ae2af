package dev.seawall.spi;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sees through the objects that a framework puts in place of plain ones, such as its proxies. */
public interface Unwrappers {
  /** Takes every object as it is. */
  Unwrappers NONE = type -> null;

  /**
   * Returns what turns an object of exactly this class into the plain one that it stands for, or
   * null if it is plain. The answer is kept. The function may throw an {@link UncacheableException}
   * whose message continues a field's name, as "holds a proxy that is not loaded." does.
   */
  @Nullable UnaryOperator<Object> of(Class<?> type);
}
