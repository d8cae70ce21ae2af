package dev.seawall;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Objects;

/**
 * A key or value type with its type arguments: {@code new TypeToken<List<Product>>() {}}.
 *
 * @param <T> the type that the token stands for
 */
public abstract class TypeToken<T> {
  private static final String EXAMPLE = "as in new TypeToken<List<Product>>() {}";

  private final Type type;

  /**
   * Captures the type argument of an anonymous subclass.
   *
   * @throws IllegalArgumentException if it is missing, raw, or holds a type variable
   */
  protected TypeToken() {
    if (!(getClass().getGenericSuperclass() instanceof ParameterizedType parent)
        || parent.getRawType() != TypeToken.class) {
      throw new IllegalArgumentException(
          "A TypeToken must be extended directly and given a type argument, " + EXAMPLE);
    }
    type = parent.getActualTypeArguments()[0];
    requireComplete(type);
  }

  private TypeToken(Class<T> type) {
    this.type = Objects.requireNonNull(type, "type");
    requireComplete(type);
  }

  /**
   * Returns the token of a class that has no type parameters.
   *
   * @throws IllegalArgumentException if it has some
   */
  public static <T> TypeToken<T> of(Class<T> type) {
    return new TypeToken<T>(type) {};
  }

  /** Returns the captured type. */
  public Type type() {
    return type;
  }

  @Override
  public String toString() {
    return type.getTypeName();
  }

  private static void requireComplete(Type... types) {
    for (Type type : types) {
      if (type instanceof Class<?> plain) {
        if (plain.isArray()) {
          requireComplete(plain.getComponentType());
        } else if (plain.getTypeParameters().length > 0) {
          throw new IllegalArgumentException(
              plain.getName() + " is used without its type arguments. Give them, " + EXAMPLE);
        }
      } else if (type instanceof ParameterizedType parameterized) {
        requireComplete(parameterized.getActualTypeArguments());
      } else if (type instanceof GenericArrayType array) {
        requireComplete(array.getGenericComponentType());
      } else if (type instanceof WildcardType wildcard) {
        requireComplete(wildcard.getUpperBounds());
        requireComplete(wildcard.getLowerBounds());
      } else {
        throw new IllegalArgumentException(
            "The type variable " + type + " is unknown at run time. Name the type, " + EXAMPLE);
      }
    }
  }
}
