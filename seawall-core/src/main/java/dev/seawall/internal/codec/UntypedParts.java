package dev.seawall.internal.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which classes are scalars in a key of no declared type, and which are written by their fields.
 */
final class UntypedParts {
  /** What frameworks put in keys, beyond the scalars that a typed cache can read back. */
  private static final Map<Class<?>, Function<Object, String>> FURTHER_SCALARS =
      Map.of(
          StringBuilder.class, Object::toString,
          StringBuffer.class, Object::toString,
          URI.class, Object::toString,
          Currency.class, Object::toString,
          Locale.class, Object::toString,
          Method.class, Object::toString,
          Class.class, type -> ((Class<?>) type).getName());

  private UntypedParts() {}

  static @Nullable Function<Object, String> scalar(Class<?> type) {
    if (Enum.class.isAssignableFrom(type)) {
      return constant -> ((Enum<?>) constant).name();
    }
    if (Date.class.isAssignableFrom(type) && Schema.isJdk(type)) {
      return date -> instant((Date) date).toString();
    }
    ScalarKey typed = ScalarKey.of(type == Leaves.ZONE_REGION ? ZoneId.class : type);
    return typed == null ? FURTHER_SCALARS.get(type) : typed::format;
  }

  /** Only a Timestamp has nanoseconds, and its siblings refuse toInstant. */
  @SuppressWarnings("JavaUtilDate") // Users' keys hold dates.
  private static Instant instant(Date date) {
    return date.getClass().getName().equals("java.sql.Timestamp")
        ? date.toInstant()
        : Instant.ofEpochMilli(date.getTime());
  }

  /** Returns the opened fields of a class that is meant as a value. */
  static List<Field> fields(Class<?> type) {
    if (type.isHidden() || type.isAnonymousClass() || Proxy.isProxyClass(type)) {
      throw refusal(type, "is a lambda, proxy or anonymous class");
    }
    List<Field> fields = Generic.of(type).storedFields();
    if (Schema.isJdk(type) || fields.stream().anyMatch(f -> Schema.isJdk(f.getDeclaringClass()))) {
      throw refusal(type, "has no stable text");
    }
    if (fields.stream().anyMatch(Field::isSynthetic)) {
      throw refusal(type, "captures its surroundings");
    }
    if (Stream.of(type.getMethods()).noneMatch(UntypedParts::marksAValue)) {
      throw refusal(type, "overrides neither equals nor toString, so it is not a value");
    }
    fields.forEach(Fields::open);
    return fields;
  }

  private static boolean marksAValue(Method method) {
    return method.getDeclaringClass() != Object.class
        && ((method.getName().equals("equals") && method.getParameterCount() == 1)
            || (method.getName().equals("toString") && method.getParameterCount() == 0));
  }

  private static IllegalArgumentException refusal(Class<?> type, String reason) {
    return new IllegalArgumentException(
        type.getTypeName() + " " + reason + ". Make the key of numbers, strings or records.");
  }
}
