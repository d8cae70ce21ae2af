package dev.seawall.internal.codec;

import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Decides whether a class may stand where a type is declared, and gives its shape there. */
final class Shapes {
  private record Use(Generic declared, Class<?> type) {}

  private final Set<Class<?>> known;

  /** Sharing shapes ties the knot of a recursive type. */
  private final Map<Use, Shape> made = new ConcurrentHashMap<>();

  Shapes(List<Class<?>> known) {
    this.known = Set.copyOf(known);
  }

  Shape of(Generic declared, Class<?> type) {
    var use = new Use(declared, type);
    Shape shape = made.get(use);
    if (shape == null) {
      shape = make(declared, type);
      made.put(use, shape);
    }
    return shape;
  }

  private Shape make(Generic declared, Class<?> type) {
    if (!declared.raw().isAssignableFrom(type)) {
      throw refusal(type, " where " + declared + " is declared.");
    }
    Shape leaf = Leaves.shapeOf(type);
    if (leaf != null) {
      return leaf;
    }
    if (type == Optional.class) {
      return optional(new Slot(declared.as(Optional.class).argument(0), this));
    }
    if (Schema.isJdk(type) && Collection.class.isAssignableFrom(type)) {
      return new CollectionShape(declared, type, this);
    }
    if (Schema.isJdk(type) && Map.class.isAssignableFrom(type)) {
      return new MapShape(declared, type, this);
    }
    // A constant with a body has a class of its own.
    boolean constant = Enum.class.isAssignableFrom(type);
    requireKnown(constant && !type.isEnum() ? type.getSuperclass() : type);
    if (constant) {
      return Leaves.IMMUTABLE;
    }
    Generic actual = declared.narrow(type);
    return type.isArray()
        ? array(new Slot(actual.argument(0), this))
        : new ObjectShape(actual, this);
  }

  void requireKnown(Class<?> type) {
    if (known.contains(type)) {
      return;
    }
    if (type.isHidden() || type.isAnonymousClass() || Proxy.isProxyClass(type)) {
      throw refusal(type, ", a lambda, proxy or anonymous class. Hold its data in a record.");
    }
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      throw refusal(type, ", which is not a JDK collection. Copy it into one.");
    }
    throw refusal(
        type,
        Schema.isJdk(type) && !type.isEnum() && !type.isArray()
            ? ", which is not a supported JDK type. Hold its data in one, or use a Codec."
            : ", which the declared type does not name. List it in allowTypes.");
  }

  static UnencodableException refusal(Class<?> type, String reason) {
    return new UnencodableException("holds a " + type.getTypeName() + reason);
  }

  private static Shape optional(Slot content) {
    return (value, walk) -> {
      Object[] held = {((Optional<?>) value).orElse(null)};
      return content.visitAll(held, walk) ? Optional.of(Objects.requireNonNull(held[0])) : value;
    };
  }

  private static Shape array(Slot element) {
    return (value, walk) -> {
      Object[] elements = walk.copies() ? ((Object[]) value).clone() : (Object[]) value;
      element.visitAll(elements, walk);
      return elements;
    };
  }
}
