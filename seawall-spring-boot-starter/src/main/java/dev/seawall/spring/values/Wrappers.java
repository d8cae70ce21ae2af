package dev.seawall.spring.values;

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
import org.springframework.util.ClassUtils;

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
    return container && ONLY_ELEMENTS.stream().anyMatch(type.getName()::startsWith)
        ? Wrappers::plain
        : null;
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
