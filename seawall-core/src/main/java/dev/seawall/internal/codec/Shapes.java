package dev.seawall.internal.codec;

import dev.seawall.spi.UncacheableException;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Decides whether a class may stand where a type is declared, and gives its shape there. */
final class Shapes {
  private record Use(Generic declared, Class<?> type) {}

  final Catalog catalog;

  /** Whether a class that is met becomes known, instead of being refused. */
  private final boolean learns;

  /** Sharing shapes ties the knot of a recursive type. */
  private final Map<Use, Shape> made = new ConcurrentHashMap<>();

  Shapes(Catalog catalog, boolean learns) {
    this.catalog = catalog;
    this.learns = learns;
  }

  Shape of(Generic declared, Class<?> type) {
    var use = new Use(declared, type);
    Shape shape = made.get(use);
    if (shape != null) {
      return shape;
    }
    Shape fresh = make(declared, type);
    return Objects.requireNonNullElse(made.putIfAbsent(use, fresh), fresh);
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
    UnaryOperator<Object> unwrap = catalog.unwrappers.of(type);
    if (unwrap != null) {
      return wrapper(unwrap, new Slot(declared, this));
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
    if (catalog.knows(type)) {
      return;
    }
    if (type.isHidden() || type.isAnonymousClass() || Proxy.isProxyClass(type)) {
      throw refusal(type, ", a lambda, proxy or anonymous class. Hold its data in a record.");
    }
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      throw refusal(type, ", which is not a JDK collection. Copy it into one.");
    }
    if (Schema.isJdk(type) && !type.isEnum() && !type.isArray()) {
      throw refusal(
          type, ", which is not a supported JDK type. Hold its data in one, or use a Codec.");
    }
    if (!learns) {
      throw refusal(type, ", which the declared type does not name. List it in allowTypes.");
    }
    try {
      catalog.allow(type);
    } catch (IllegalArgumentException e) {
      throw refusal(type, ". " + e.getMessage());
    }
  }

  static UnencodableException refusal(Class<?> type, String reason) {
    return new UnencodableException("holds a " + type.getTypeName() + reason);
  }

  private static Shape wrapper(UnaryOperator<Object> unwrap, Slot content) {
    return (value, walk) -> {
      Object plain;
      try {
        plain = unwrap.apply(value);
      } catch (UncacheableException e) {
        throw new UnencodableException(String.valueOf(e.getMessage()), e);
      }
      Object visited = content.visit(plain, walk);
      return walk.copies() ? Objects.requireNonNull(visited) : value;
    };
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
