package dev.seawall.spring.internal.values;

import dev.seawall.spi.KeyTexts;
import dev.seawall.spi.UncacheableException;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ReflectionUtils;

/** The text of the keys that Spring builds. */
public final class CacheKeys {
  /** Keeps {@code findAll()} apart from {@code findByIds(List.of())}. */
  private record NoArguments() {}

  /** Keeps {@code findAll(List.of(1, 2))} apart from {@code find(1, 2)}. */
  private record OneList(Object elements) {}

  private static final KeyTexts TEXTS = KeyTexts.with(CacheKeys::unwrapperOf);

  private CacheKeys() {}

  /**
   * Returns a text that is the same on every JVM, and never comes from the application's {@code
   * toString} or {@code hashCode}.
   *
   * @throws NotCacheableException if the key has no such text, or is over 4 KiB
   */
  public static String text(@Nullable Object springKey) {
    if (springKey == null) {
      throw new NotCacheableException("A null key cannot be cached. Give it a value.", null);
    }
    try {
      boolean list = springKey instanceof Collection<?> || springKey.getClass().isArray();
      return TEXTS.text(list ? new OneList(springKey) : springKey);
    } catch (UncacheableException e) {
      throw new NotCacheableException(e.getMessage(), e);
    }
  }

  private static @Nullable UnaryOperator<Object> unwrapperOf(Class<?> type) {
    if (type != SimpleKey.class) {
      return Wrappers.unwrapperOf(type);
    }
    // SimpleKey has no accessor.
    Field params = Objects.requireNonNull(ReflectionUtils.findField(SimpleKey.class, "params"));
    ReflectionUtils.makeAccessible(params);
    return key -> {
      var arguments = (Object[]) Objects.requireNonNull(ReflectionUtils.getField(params, key));
      return arguments.length == 0 ? new NoArguments() : arguments;
    };
  }
}
