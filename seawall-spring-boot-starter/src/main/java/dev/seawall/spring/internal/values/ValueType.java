package dev.seawall.spring.internal.values;

import dev.seawall.spi.ValueFormats;
import java.lang.reflect.Type;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** The type that an entry is encoded as. {@link ValueTypes} has one object for each. */
public final class ValueType {
  final ValueFormats.Format<Object> format;

  private final String name;
  private final Class<?> raw;

  ValueType(Type type, ValueFormats.Format<Object> format) {
    this.format = format;
    name = type.getTypeName();
    raw = ClassUtils.resolvePrimitiveIfNecessary(ResolvableType.forType(type).toClass());
  }

  /**
   * Whether a method of this type can return the entry, which another method may have written. Like
   * a cast, this does not look at type arguments.
   */
  public boolean accepts(Cached entry) {
    return entry.type() == this || entry.value() == null || raw.isInstance(entry.value());
  }

  @Override
  public String toString() {
    return name;
  }
}
