package dev.seawall.internal.codec;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Which of the JDK's collections and maps keep their class, and which orders can be stored. */
final class Containers {
  /** Any other comes back as the nearest of these, if its declared type allows that. */
  private static final List<Class<?>> PLAIN =
      List.of(
          ArrayList.class,
          LinkedList.class,
          ArrayDeque.class,
          CopyOnWriteArrayList.class,
          HashSet.class,
          LinkedHashSet.class,
          TreeSet.class,
          EnumSet.class,
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          EnumMap.class,
          ConcurrentHashMap.class);

  /** Unlike an unmodifiable view, these have no mutable collection behind them. */
  private static final Set<Class<?>> FROZEN =
      Set.copyOf(
          List.of(
              List.of().getClass(),
              List.of(1).getClass(),
              Set.of().getClass(),
              Set.of(1).getClass(),
              Map.of().getClass(),
              Map.of(1, 1).getClass()));

  /** The comparators that are constants. Any other is code, which bytes cannot hold. */
  static final List<Comparator<?>> ORDERS =
      List.of(Comparator.naturalOrder(), Collections.reverseOrder(), String.CASE_INSENSITIVE_ORDER);

  private Containers() {}

  static boolean fitIn(Class<?> declared) {
    return PLAIN.stream().anyMatch(declared::isAssignableFrom);
  }

  static boolean isFrozen(Class<?> type) {
    return FROZEN.contains(type);
  }

  /** Returns the class that a container comes back as, given the nearest plain one. */
  static Class<?> plainClass(Generic declared, Class<?> type, Class<?> nearest) {
    Class<?> plain = PLAIN.contains(type) || isFrozen(type) ? type : nearest;
    if (!declared.raw().isAssignableFrom(plain)) {
      throw unsupported(type);
    }
    return plain;
  }

  static UnencodableException unsupported(Class<?> type) {
    return Shapes.refusal(
        type, ", which cannot be rebuilt. Copy it into a plain List, Set or Map.");
  }

  @SuppressWarnings("unchecked") // It goes on to compare the same elements as before.
  static @Nullable Comparator<Object> storable(@Nullable Comparator<?> order) {
    if (order != null && !ORDERS.contains(order)) {
      throw new UnencodableException(
          "is sorted by a comparator of its own, which cannot be stored. Use the natural order, or"
              + " keep the order in a List, LinkedHashSet or LinkedHashMap.");
    }
    return (Comparator<Object>) order;
  }

  static void requireSameSize(int original, int copy) {
    if (original != copy) {
      throw new UnencodableException(
          "holds keys or set elements that are equal to each other. Do not change them once added.");
    }
  }
}
