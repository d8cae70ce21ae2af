package dev.seawall.spring.internal.values;

import dev.seawall.Codec;
import dev.seawall.spi.ValueFormats;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * The types of one application context's cached values. An entry is read only if this node knows
 * its type and its classes, so every cached method's type is best declared at start-up.
 */
public final class ValueTypes {
  /** What stands behind Page, Slice and Pageable, so that a node reads them before it made one. */
  private static final List<String> PAGING =
      List.of(
          "org.springframework.data.domain.PageImpl",
          "org.springframework.data.domain.SliceImpl",
          "org.springframework.data.domain.PageRequest",
          "org.springframework.data.domain.Unpaged");

  private final ValueFormats formats = ValueFormats.with(Wrappers::unwrapperOf);
  private final Map<Type, ValueType> byType = new ConcurrentHashMap<>();
  private final Map<Long, ValueType> byFingerprint = new ConcurrentHashMap<>();
  private final Codec<Cached> codec = new CachedCodec(byFingerprint::get);
  private final ValueType anyKnown = new ValueType(Object.class, formats.anyKnown());

  /**
   * Makes the types of a context.
   *
   * @param loader the context's class loader
   * @param allowed classes that are known from the start, with those that their fields name
   * @throws NotCacheableException if one of them can never be cached
   */
  public ValueTypes(ClassLoader loader, Set<Class<?>> allowed) {
    // An entry of anyKnown has the fingerprint of Object.
    declared(Object.class);
    PAGING.stream()
        .filter(name -> ClassUtils.isPresent(name, loader))
        .forEach(name -> formats.allow(ClassUtils.resolveClassName(name, loader)));
    allowed.forEach(this::declared);
  }

  /**
   * Returns the type of a cached method. Where it leaves the class open, as an interface, {@code
   * Object} or a type variable does, the classes that the method returns become known.
   *
   * @param type the generic return type, without its {@code Optional}, future or publisher
   * @throws NotCacheableException if no value of it can be cached
   */
  public ValueType declared(Type type) {
    return byType.computeIfAbsent(
        type == void.class || type == Void.class ? Object.class : type, this::register);
  }

  /**
   * Returns the type of a value that comes without a declared one. If the value holds a class that
   * is neither the JDK's nor known, encoding it fails with the name of the field.
   */
  public ValueType runtime(@Nullable Object value) {
    return anyKnown;
  }

  /** Returns the codec of the entries of all these types. */
  public Codec<Cached> codec() {
    return codec;
  }

  private ValueType register(Type type) {
    try {
      var made = new ValueType(type, formats.declared(type));
      return byFingerprint.computeIfAbsent(made.format.fingerprint(), unseen -> made);
    } catch (IllegalArgumentException e) {
      throw new NotCacheableException(
          "Values of type " + type.getTypeName() + " cannot be cached. " + e.getMessage(), e);
    }
  }
}
