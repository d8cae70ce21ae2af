package dev.seawall.internal.codec;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.fory.reflect.FieldAccessor;
import org.jspecify.annotations.Nullable;

/** A record or another class of the user's. Its fields are its state. */
final class ObjectShape implements Shape {
  private record Part(int index, Field field, String name, Slot slot) {}

  private final Part[] all;
  private final Part[] checked;
  private final Part[] mutable;
  private final boolean frozen;

  /** Makes a copy from the original and, by index, those of its parts that were copied. */
  private final BiFunction<Object, @Nullable Object[], Object> builder;

  private final @Nullable Object[] noCopies;

  ObjectShape(Generic type, Shapes shapes) {
    List<Field> fields = type.fields();
    all = new Part[fields.size()];
    for (int i = 0; i < all.length; i++) {
      Field field = fields.get(i);
      Fields.open(field);
      Generic declared = isTransient(field) ? Generic.OBJECT : type.typeOf(field);
      all[i] = new Part(i, field, Fields.name(field), new Slot(declared, shapes));
    }
    checked =
        Stream.of(all).filter(part -> !part.field.getType().isPrimitive()).toArray(Part[]::new);
    var copying = new Walk(Walk.Purpose.COPY);
    mutable =
        Stream.of(checked).filter(part -> !part.slot.isSkippedBy(copying)).toArray(Part[]::new);
    frozen = fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
    noCopies = new Object[all.length];
    builder =
        type.raw().isRecord() ? byConstructor(type.raw(), fields) : byField(type.raw(), fields);
  }

  static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A visit returns the same object unless it copied.
  public Object visit(Object value, Walk walk) {
    @Nullable Object[] copies = noCopies;
    walk.enter();
    for (Part part : walk.digests() ? all : walk.checks() ? checked : mutable) {
      Object held = Fields.read(part.field, value);
      Object visited = visit(part, held, walk);
      if (visited != held) {
        copies = copies == noCopies ? new Object[all.length] : copies;
        copies[part.index] = visited;
      }
    }
    walk.leave();
    return !walk.copies() || (frozen && copies == noCopies) ? value : builder.apply(value, copies);
  }

  private static @Nullable Object visit(Part part, @Nullable Object held, Walk walk) {
    try {
      if (isTransient(part.field) && !isDefault(part.field.getType(), held)) {
        throw new UnencodableException(
            "is transient but holds state, which would be lost. Leave it unset, drop the"
                + " modifier, or use a Codec.");
      }
      long start = walk.digest();
      Object visited = part.slot.visit(held, walk);
      walk.credit(part.name, start);
      return visited;
    } catch (UnencodableException e) {
      throw e.in(part.name);
    }
  }

  private static boolean isDefault(Class<?> type, @Nullable Object held) {
    return Objects.equals(held, Array.get(Array.newInstance(type, 1), 0));
  }

  private static BiFunction<Object, @Nullable Object[], Object> byConstructor(
      Class<?> type, List<Field> fields) {
    var maker = new RecordMaker(type, fields);
    Field[] components = fields.toArray(Field[]::new);
    return (original, copies) -> {
      @Nullable Object[] arguments = new Object[components.length];
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = copies[i] != null ? copies[i] : Fields.read(components[i], original);
      }
      return maker.make(arguments);
    };
  }

  private static BiFunction<Object, @Nullable Object[], Object> byField(
      Class<?> type, List<Field> fields) {
    var instantiator = new BlankInstantiator<>(type);
    FieldAccessor[] accessors =
        fields.stream().map(FieldAccessor::createAccessor).toArray(FieldAccessor[]::new);
    return (original, copies) -> {
      Object copy = instantiator.newInstance();
      for (int i = 0; i < accessors.length; i++) {
        if (copies[i] == null) {
          accessors[i].copy(original, copy);
        } else {
          accessors[i].putObject(copy, copies[i]);
        }
      }
      return copy;
    };
  }
}
