package dev.seawall.internal.codec;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The classes that a declared type and an allow-list reach, found without seeing any value. */
final class Schema {
  /** Besides leaves and containers, what a slot of Object may hold without being told. */
  private static final List<Class<?>> ALWAYS =
      List.of(DayOfWeek.class, Month.class, Object[].class, String[].class);

  private final Set<Generic> seen = new HashSet<>();
  private final Set<Class<?>> classes = new HashSet<>(ALWAYS);
  private final SortedSet<String> lines = new TreeSet<>();

  /** Abstract types, with where each was met. They are judged once every class is known. */
  private final Map<Class<?>, String> open = new LinkedHashMap<>();

  Schema(Generic root, Set<Class<?>> allowedTypes) {
    this(root, allowedTypes, false);
  }

  private Schema(Generic root, Set<Class<?>> allowedTypes, boolean extensible) {
    reach(root, "the value");
    allowedTypes.forEach(type -> reach(Generic.of(type), "an entry of allowTypes"));
    open.forEach(
        (type, place) -> {
          // A value that is nothing but a Stream, say, is not waited for.
          boolean mayCome =
              extensible
                  && Modifier.isAbstract(type.getModifiers())
                  && !(isJdk(type) && type == root.raw());
          if (!mayCome && classes.stream().noneMatch(type::isAssignableFrom)) {
            throw refusal(
                place,
                type,
                isJdk(type)
                    ? "is not a supported JDK type. Hold its data in one"
                    : "has no known subclass. Seal it, list its subclasses in allowTypes");
          }
        });
  }

  /** One whose abstract types need no known subclass, as values will bring them. */
  static Schema extensible(Generic root, Set<Class<?>> further) {
    return new Schema(root, further, true);
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /** The enums, arrays and concrete classes, in an order that is the same on every JVM. */
  List<Class<?>> classes() {
    return classes.stream().sorted(Comparator.comparing(Class::getName)).toList();
  }

  String description() {
    return String.join("\n", lines);
  }

  private void reach(Generic type, String place) {
    Class<?> raw = type.raw();
    if (!seen.add(type) || Leaves.shapeOf(raw) != null) {
      return;
    }
    if (raw.isEnum()) {
      add(type);
    } else if (raw.isArray()) {
      add(type);
      reach(type.argument(0), place);
    } else if (isJdk(raw)) {
      if (raw != Optional.class && !Leaves.fitIn(raw) && !Containers.fitIn(raw)) {
        open.put(raw, place);
      }
      type.arguments().forEach(argument -> reach(argument, place));
    } else {
      reachUsersClass(type, place);
    }
  }

  private void reachUsersClass(Generic type, String place) {
    Class<?> raw = type.raw();
    if (Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw)) {
      throw refusal(place, raw, "is not a JDK collection. Declare a List, Set or Map");
    }
    if (raw.isSealed()) {
      Stream.of(raw.getPermittedSubclasses()).forEach(sub -> reach(type.narrow(sub), place));
    }
    if (Modifier.isAbstract(raw.getModifiers())) {
      open.put(raw, place);
      // Its subclasses may be listed raw, and then only these arguments say what they hold.
      type.arguments().forEach(argument -> reach(argument, place));
      return;
    }
    List<Field> fields = type.fields();
    for (Field field : fields) {
      Class<?> owner = field.getDeclaringClass();
      if (isJdk(owner)) {
        throw refusal(place, raw, "inherits state from " + owner.getName() + ". Use a record");
      }
      if (field.isSynthetic() && !ObjectShape.isTransient(field)) {
        throw refusal(place, raw, "captures its surroundings. Make it a static class");
      }
      Fields.open(field);
      if (!ObjectShape.isTransient(field)) {
        reach(type.typeOf(field), Fields.name(field));
      }
    }
    add(type);
  }

  private void add(Generic type) {
    classes.add(type.raw());
    lines.add(describe(type));
  }

  /** The line of an enum, an array or a concrete class. */
  static String describe(Generic type) {
    Class<?> raw = type.raw();
    Stream<String> members =
        raw.isEnum()
            ? Stream.of(raw.getEnumConstants()).map(constant -> ((Enum<?>) constant).name())
            : type.storedFields().stream().map(field -> describe(type, field));
    // Fory leaves out the class of what a field holds when that class is final.
    String kind = raw.isRecord() ? "record " : Modifier.isFinal(raw.getModifiers()) ? "final " : "";
    return members.collect(joining(";", (raw.isArray() ? "" : kind) + type + "{", "}"));
  }

  private static String describe(Generic owner, Field field) {
    Class<?> erased = field.getType();
    return Fields.name(field) + ":" + erased.getName() + ":" + owner.typeOf(field);
  }

  private static IllegalArgumentException refusal(String place, Class<?> type, String reason) {
    return new IllegalArgumentException(
        "The type of %s, %s, %s, or give the cache a Codec."
            .formatted(place, type.getTypeName(), reason));
  }
}
