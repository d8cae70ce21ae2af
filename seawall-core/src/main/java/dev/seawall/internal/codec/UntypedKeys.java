package dev.seawall.internal.codec;

import dev.seawall.spi.KeyTexts;
import dev.seawall.spi.UncacheableException;
import dev.seawall.spi.Unwrappers;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The text of keys of any class. No declared type keeps two kinds of key apart here, so an object's
 * first part is {@code \T} and the name of its class, and a string that looks like a composite key
 * gets a backslash in front.
 */
public final class UntypedKeys implements KeyTexts {
  private static final int MAX_DEPTH = 32;
  private static final Pattern LIKE_COMPOSITE = Pattern.compile("\\\\*+\\[");

  /** Writes the objects of one class, as the whole key at depth 0 and otherwise as a part. */
  private interface Writer {
    String write(Object part, int depth);
  }

  private final Unwrappers unwrappers;

  /** Unlike a map, this lets the classes of a restarted application be unloaded. */
  private final ClassValue<Writer> writers =
      new ClassValue<>() {
        @Override
        protected Writer computeValue(Class<?> type) {
          return writerOf(type);
        }
      };

  /** Makes a writer that sees through these wrappers. */
  public UntypedKeys(Unwrappers unwrappers) {
    this.unwrappers = unwrappers;
  }

  @Override
  public String text(Object key) {
    if (key instanceof Long || key instanceof Integer) {
      return key.toString();
    }
    try {
      return KeyText.fitting(key instanceof String text ? whole(text) : write(key, 0));
    } catch (IllegalArgumentException | UncacheableException e) {
      throw new UncacheableException(
          "A key of type %s cannot be cached: %s"
              .formatted(key.getClass().getTypeName(), e.getMessage()),
          e);
    }
  }

  private static String whole(String scalar) {
    return scalar.endsWith("]") && LIKE_COMPOSITE.matcher(scalar).lookingAt()
        ? "\\" + scalar
        : scalar;
  }

  private String write(@Nullable Object part, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "it has a cycle, or is nested over " + MAX_DEPTH + " deep. Use its id as the key.");
    }
    return part == null ? Brackets.NULL : writers.get(part.getClass()).write(part, depth);
  }

  private Writer writerOf(Class<?> type) {
    Function<Object, String> scalar = UntypedParts.scalar(type);
    if (scalar != null) {
      return (part, depth) ->
          depth == 0 ? whole(scalar.apply(part)) : Brackets.escaped(scalar.apply(part));
    }
    UnaryOperator<Object> unwrap = unwrappers.of(type);
    if (unwrap != null) {
      return (part, depth) -> write(unwrap(unwrap, part), depth);
    }
    if (Map.class.isAssignableFrom(type)) {
      return composite("Map", true, map -> ((Map<?, ?>) map).entrySet());
    }
    if (Collection.class.isAssignableFrom(type)) {
      return composite(null, Set.class.isAssignableFrom(type), parts -> (Collection<?>) parts);
    }
    if (type.isArray()) {
      return composite(null, false, UntypedKeys::elements);
    }
    if (type == Optional.class) {
      return composite("Optional", false, held -> ((Optional<?>) held).stream().toList());
    }
    if (Map.Entry.class.isAssignableFrom(type)) {
      return composite(null, false, entry -> pair((Map.Entry<?, ?>) entry));
    }
    List<Field> fields = UntypedParts.fields(type);
    return composite(
        type.getSimpleName(),
        false,
        owner -> fields.stream().map(field -> Fields.read(field, owner)).toList());
  }

  private Writer composite(
      @Nullable String name, boolean unordered, Function<Object, Iterable<?>> partsOf) {
    return (whole, depth) -> {
      List<String> texts = new ArrayList<>();
      int length = 0;
      for (Object part : partsOf.apply(whole)) {
        String text = write(part, depth + 1);
        length += text.length() + 1;
        KeyText.requireFits(length);
        texts.add(text);
      }
      if (unordered) {
        texts.sort(null);
      }
      if (name != null) {
        texts.add(0, "\\T" + name);
      }
      return "[" + String.join(",", texts) + "]";
    };
  }

  private static Object unwrap(UnaryOperator<Object> unwrap, Object part) {
    try {
      return unwrap.apply(part);
    } catch (UncacheableException e) {
      throw new IllegalArgumentException("it " + e.getMessage(), e);
    }
  }

  private static List<Object> elements(Object array) {
    KeyText.requireFits(Array.getLength(array));
    return IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i)).toList();
  }

  private static List<Object> pair(Map.Entry<?, ?> entry) {
    return Arrays.asList(entry.getKey(), entry.getValue());
  }
}
