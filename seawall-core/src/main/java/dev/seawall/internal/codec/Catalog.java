package dev.seawall.internal.codec;

import dev.seawall.spi.Unwrappers;
import dev.seawall.spi.ValueFormats;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The classes that entries may refer to, and the Fory instances that know them.
 *
 * <p>A fixed catalog numbers the classes of its schema in order. A growing one takes the numbers of
 * further classes from their {@link Layouts}, so that nodes agree on them whatever each has met.
 */
public final class Catalog implements ValueFormats {
  private static final int MAX_CLASSES = 10_000;

  /** A Fory takes no further class once it has been used, so each addition brings new pools. */
  record Edition(Map<Class<?>, Integer> numbers, ForyPool trees, ForyPool graphs) {}

  final Unwrappers unwrappers;

  private final List<Class<?>> fixed;
  private final Layouts layouts = new Layouts();
  private volatile Edition edition;

  Catalog(Schema schema, Unwrappers unwrappers) {
    this.unwrappers = unwrappers;
    fixed = schema.classes();
    edition = edition(fixed, Map.of());
    edition.trees.warmUp();
  }

  /** Returns a catalog that starts with the JDK's types. */
  public static ValueFormats growing(Unwrappers unwrappers) {
    return new Catalog(new Schema(Generic.OBJECT, Set.of()), unwrappers);
  }

  @Override
  public void allow(Class<?> type) {
    if (!knows(type)) {
      learn(Generic.of(type));
    }
  }

  @Override
  public ValueFormats.Format<Object> declared(Type type) {
    Generic declared = Generic.of(type);
    Schema schema = learn(declared);
    return new ValueCodec<>(declared, new FieldFormat(declared, schema, new Shapes(this, true)));
  }

  @Override
  public ValueFormats.Format<Object> anyKnown() {
    var schema = new Schema(Generic.OBJECT, Set.of());
    return new ValueCodec<>(
        Generic.OBJECT, new FieldFormat(Generic.OBJECT, schema, new Shapes(this, false)));
  }

  boolean knows(Class<?> type) {
    return edition.numbers.containsKey(type) || fixed.contains(type);
  }

  Edition edition() {
    return edition;
  }

  private synchronized Schema learn(Generic type) {
    Schema schema = Schema.extensible(type, Set.of());
    if (schema.classes().stream().allMatch(this::knows)) {
      return schema;
    }
    // What a class names when it is used raw is learnt with it, however it was first met.
    List<Class<?>> classes = List.of();
    for (Schema wider = schema; wider.classes().size() > classes.size(); ) {
      classes = wider.classes();
      wider = Schema.extensible(type, Set.copyOf(classes));
    }
    Map<Class<?>, Integer> numbers = new HashMap<>(edition.numbers);
    classes.stream().filter(one -> !knows(one)).forEach(one -> number(one, numbers));
    if (numbers.size() > edition.numbers.size()) {
      edition = edition(fixed, Map.copyOf(numbers));
    }
    return schema;
  }

  private void number(Class<?> type, Map<Class<?>, Integer> numbers) {
    if (numbers.size() >= MAX_CLASSES) {
      throw new IllegalArgumentException(
          "Cached values have used %d classes, which is the limit, and %s is one more."
              .formatted(MAX_CLASSES, type.getTypeName()));
    }
    int number = layouts.numberOf(type);
    if (numbers.containsValue(number)) {
      throw new IllegalArgumentException(
          type.getTypeName()
              + " cannot be told from a class that is known already. Load it in one class loader"
              + " only, or rename it.");
    }
    numbers.put(type, number);
  }

  private static Edition edition(List<Class<?>> fixed, Map<Class<?>, Integer> numbers) {
    return new Edition(
        numbers,
        new ForyPool(() -> ForySetup.create(fixed, numbers, false)),
        new ForyPool(() -> ForySetup.create(fixed, numbers, true)));
  }
}
