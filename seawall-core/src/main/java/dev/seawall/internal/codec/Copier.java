package dev.seawall.internal.codec;

import java.lang.reflect.Field;
import java.util.List;
import org.apache.fory.reflect.FieldAccessor;
import org.jspecify.annotations.Nullable;

/** Builds the copies of one class of the user's. */
sealed interface Copier {
  static Copier of(Class<?> type, List<Field> fields) {
    return type.isRecord() ? new ByConstructor(type, fields) : new ByField(type, fields);
  }

  /** Makes a copy from the original and, by index, those of its parts that were copied. */
  Object copy(Object original, @Nullable Object[] copies);

  /** Of a record. */
  final class ByConstructor implements Copier {
    private final RecordMaker maker;
    private final Field[] components;

    private ByConstructor(Class<?> type, List<Field> fields) {
      maker = new RecordMaker(type, fields);
      components = fields.toArray(Field[]::new);
    }

    @Override
    public Object copy(Object original, @Nullable Object[] copies) {
      @Nullable Object[] arguments = new Object[components.length];
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = copies[i] != null ? copies[i] : Fields.read(components[i], original);
      }
      return maker.make(arguments);
    }
  }

  /** Of any other class. No constructor runs. */
  final class ByField implements Copier {
    private final BlankInstantiator<?> instantiator;
    private final FieldAccessor[] accessors;

    private ByField(Class<?> type, List<Field> fields) {
      instantiator = new BlankInstantiator<>(type);
      accessors = fields.stream().map(FieldAccessor::createAccessor).toArray(FieldAccessor[]::new);
    }

    @Override
    public Object copy(Object original, @Nullable Object[] copies) {
      Object copy = blank();
      fill(copy, original, copies);
      return copy;
    }

    Object blank() {
      return instantiator.newInstance();
    }

    void fill(Object blank, Object original, @Nullable Object[] copies) {
      for (int i = 0; i < accessors.length; i++) {
        if (copies[i] == null) {
          accessors[i].copy(original, blank);
        } else {
          accessors[i].putObject(blank, copies[i]);
        }
      }
    }
  }
}
