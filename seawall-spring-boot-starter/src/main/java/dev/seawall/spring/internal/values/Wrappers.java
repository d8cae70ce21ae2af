package dev.seawall.spring.internal.values;

import dev.seawall.spi.UncacheableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Sees through Hibernate's proxies and collections, and the collections of Kotlin and Guava. They
 * are recognized by name, as an application may have none of these libraries.
 */
final class Wrappers {
  private static final String PROXY = "org.hibernate.proxy.HibernateProxy";
  private static final String COLLECTION = "org.hibernate.collection.spi.PersistentCollection";

  /** Any other library's collection may have more state than its elements, such as a total. */
  private static final List<String> ONLY_ELEMENTS =
      List.of(
          "kotlin.collections.",
          "com.google.common.collect.Immutable",
          "com.google.common.collect.RegularImmutable",
          "com.google.common.collect.SingletonImmutable");

  private Wrappers() {}

  static @Nullable UnaryOperator<Object> unwrapperOf(Class<?> type) {
    List<String> interfaces =
        ClassUtils.getAllInterfacesForClassAsSet(type).stream()
            .flatMap(direct -> Stream.concat(Stream.of(direct), Stream.of(direct.getInterfaces())))
            .map(Class::getName)
            .toList();
    if (interfaces.contains(PROXY)) {
      return proxy -> Hibernate.unproxy(loaded(proxy, "proxy"));
    }
    if (interfaces.contains(COLLECTION)) {
      return collection -> plain(loaded(collection, "collection"));
    }
    boolean container =
        List.class.isAssignableFrom(type)
            || Set.class.isAssignableFrom(type)
            || Map.class.isAssignableFrom(type);
    if (container && ONLY_ELEMENTS.stream().anyMatch(type.getName()::startsWith)) {
      return Wrappers::plain;
    }
    return isEqualOnlyToItself(type) ? Wrappers::refuseSingleton : null;
  }

  /** Kotlin code tests for an {@code object} with equals, which a decoded twin would fail. */
  private static boolean isEqualOnlyToItself(Class<?> type) {
    return KotlinDetector.isKotlinType(type)
        && ReflectionUtils.findField(type, "INSTANCE", type) != null
        && ClassUtils.getMethod(type, "equals", Object.class).getDeclaringClass() == Object.class;
  }

  private static Object refuseSingleton(Object singleton) {
    throw new UncacheableException(
        "holds the Kotlin object %s, which would come back as another. Make it a data object."
            .formatted(singleton.getClass().getName()),
        null);
  }

  private static Object loaded(Object lazy, String kind) {
    if (!Hibernate.isInitialized(lazy)) {
      throw new UncacheableException(
          "holds a Hibernate %s that is not loaded. Fetch it in the query, or return a DTO."
              .formatted(kind),
          null);
    }
    return lazy;
  }

  private static Object plain(Object container) {
    if (container instanceof Map<?, ?> map) {
      return map instanceof SortedMap<?, ?> sorted
          ? new TreeMap<>(sorted)
          : new LinkedHashMap<>(map);
    }
    if (container instanceof Set<?> set) {
      return set instanceof SortedSet<?> sorted ? new TreeSet<>(sorted) : new LinkedHashSet<>(set);
    }
    return new ArrayList<>((Collection<?>) container);
  }
}
