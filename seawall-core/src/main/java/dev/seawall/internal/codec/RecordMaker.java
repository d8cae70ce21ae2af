package dev.seawall.internal.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens a record's fields, and builds records through the canonical constructor. */
final class RecordMaker {
  private final Constructor<?> constructor;

  RecordMaker(Class<?> type, List<Field> fields) {
    try {
      constructor =
          type.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type.getName() + " has no canonical constructor.", e);
    }
    Fields.open(constructor);
    fields.forEach(Fields::open);
  }

  Object make(@Nullable Object[] components) {
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "The constructor of " + constructor.getName() + " rejected its components.", e);
    }
  }
}
