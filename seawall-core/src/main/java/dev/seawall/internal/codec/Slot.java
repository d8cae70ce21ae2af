package dev.seawall.internal.codec;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A place with a declared type: the whole value, a field, or the elements of a collection. */
final class Slot {
  private record Seen(Class<?> type, Shape shape) {}

  private final Generic declared;
  private final Shapes shapes;
  private final boolean immutable;
  private final Map<Class<?>, Shape> others = new ConcurrentHashMap<>();

  /** Most slots only ever hold one class. A race is harmless, as a record's fields are final. */
  private @Nullable Seen first;

  Slot(Generic declared, Shapes shapes) {
    this.declared = declared;
    this.shapes = shapes;
    immutable = Immutability.isDeep(declared);
  }

  /** Whether this walk has no reason to look at what the slot holds. */
  boolean isSkippedBy(Walk walk) {
    return immutable && !walk.checks();
  }

  @Nullable Object visit(@Nullable Object value, Walk walk) {
    if (value == null || isSkippedBy(walk)) {
      return value;
    }
    Seen seen = first;
    Class<?> type = value.getClass();
    Shape shape = seen != null && seen.type == type ? seen.shape : shapeOf(type);
    return shape == Leaves.IMMUTABLE && !walk.digests() ? value : shape.visit(value, walk);
  }

  /** Replaces each element by the result of its visit, and tells whether any was copied. */
  boolean visitAll(@Nullable Object[] elements, Walk walk) {
    boolean copied = false;
    walk.enter();
    for (int i = 0; i < elements.length && !isSkippedBy(walk); i++) {
      Object visited = visit(elements[i], walk);
      if (visited != elements[i]) {
        elements[i] = visited;
        copied = true;
      }
    }
    walk.leave();
    return copied;
  }

  private Shape shapeOf(Class<?> type) {
    Shape shape = others.get(type);
    if (shape == null) {
      shape = shapes.of(declared, type);
      others.put(type, shape);
      if (first == null) {
        first = new Seen(type, shape);
      }
    }
    return shape;
  }
}
