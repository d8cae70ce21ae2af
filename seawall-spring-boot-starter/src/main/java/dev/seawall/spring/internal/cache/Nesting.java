package dev.seawall.spring.internal.cache;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The loads that a call is made from, innermost first. A service and its repository often cache the
 * same key in the same cache, and the inner call would then wait for the load that it is part of.
 */
record Nesting(@Nullable Slot slot, @Nullable Nesting outer) {
  private static final Nesting NONE = new Nesting(null, null);
  private static final ThreadLocal<@Nullable Nesting> ON_THREAD = new ThreadLocal<>();

  static Nesting current() {
    return requireNonNullElse(ON_THREAD.get(), NONE);
  }

  Nesting within(Slot inner) {
    return new Nesting(inner, this);
  }

  boolean isLoading(Slot wanted) {
    return slot != null
        && ((slot.cache().equals(wanted.cache()) && slot.text().equals(wanted.text()))
            || (outer != null && outer.isLoading(wanted)));
  }

  /** Makes this the thread's nesting while {@code body} runs. */
  <T extends @Nullable Object> T call(Callable<T> body) throws Exception {
    Nesting before = ON_THREAD.get();
    ON_THREAD.set(this);
    try {
      return body.call();
    } finally {
      ON_THREAD.set(before);
    }
  }
}
