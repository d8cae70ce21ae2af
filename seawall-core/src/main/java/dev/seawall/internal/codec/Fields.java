package dev.seawall.internal.codec;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import org.jspecify.annotations.Nullable;

/** Reflective access to the fields of users' classes. */
final class Fields {
  private Fields() {}

  static <M extends AccessibleObject & Member> void open(M member) {
    if (!member.trySetAccessible()) {
      Class<?> owner = member.getDeclaringClass();
      throw new IllegalArgumentException(
          "The fields of %s are closed to reflection. Add 'opens %s;' to %s."
              .formatted(owner.getName(), owner.getPackageName(), owner.getModule()));
    }
  }

  static @Nullable Object read(Field opened, Object owner) {
    try {
      return opened.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(name(opened) + " was not opened.", e);
    }
  }

  static String name(Field field) {
    return "field " + field.getDeclaringClass().getName() + "." + field.getName();
  }
}
