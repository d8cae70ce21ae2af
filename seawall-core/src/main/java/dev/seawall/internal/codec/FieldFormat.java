package dev.seawall.internal.codec;

import java.util.Objects;
import java.util.Set;

/**
 * The built-in format: an object's fields, written by Fory.
 *
 * <p>Fory goes by the classes that it meets, not by declared types, so a {@link Walk} stands on
 * each side of it. Before writing, one refuses what is outside the schema and turns views into
 * plain collections. After reading, one checks every part against its declared type.
 */
final class FieldFormat implements Format {
  private final Schema schema;
  private final Slot root;
  private final ForyPool fory;

  FieldFormat(Generic type, Set<Class<?>> allowedTypes) {
    schema = new Schema(type, allowedTypes);
    root = new Slot(type, new Shapes(schema.classes()));
    fory = new ForyPool(() -> ForySetup.create(schema.classes()));
  }

  @Override
  public String schema() {
    return ForySetup.FORMAT + "\n" + schema.description();
  }

  @Override
  public byte[] write(Object value) {
    try {
      var before = new Walk(Walk.Purpose.ADMIT);
      byte[] bytes = fory.write(walk(value, before));
      // Constructors and accessors are user code: only a trial shows that they keep the state.
      Object back = fory.read(bytes, 0, bytes.length);
      var after = new Walk(Walk.Purpose.COMPARE);
      walk(back, after);
      if (before.digest() != after.digest()) {
        throw difference(value, back);
      }
      return bytes;
    } catch (UnencodableException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new UnencodableException(
          "could not be written and read back (" + e.getClass().getName() + "). Use a Codec.", e);
    }
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    return walk(fory.read(bytes, offset, length), new Walk(Walk.Purpose.CHECK));
  }

  @Override
  public Object copy(Object value) {
    return walk(value, new Walk(Walk.Purpose.COPY));
  }

  private Object walk(Object value, Walk walk) {
    return Objects.requireNonNull(root.visit(value, walk));
  }

  private UnencodableException difference(Object value, Object back) {
    var before = new Walk(Walk.Purpose.EXPLAIN);
    var after = new Walk(Walk.Purpose.EXPLAIN);
    walk(value, before);
    walk(back, after);
    var failure =
        new UnencodableException(
            "would come back changed, as when a record's constructor or accessor alters a component."
                + " Keep it as it is, or use a Codec.");
    return before.firstDifference(after).map(failure::in).orElse(failure);
  }
}
