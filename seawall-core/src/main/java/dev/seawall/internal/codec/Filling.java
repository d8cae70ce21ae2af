package dev.seawall.internal.codec;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Fills the sets and maps of a cyclic value once all its objects have their fields, as {@code
 * hashCode} and {@code compareTo} need those.
 */
final class Filling {
  /**
   * A hash code may depend on a set that is filled later, and each round settles one such level.
   */
  private static final int MAX_ROUNDS = 8;

  private Filling() {}

  /** Takes what {@link Graph#unfilled} holds. */
  static void complete(List<Object> unfilled) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      boolean settled = true;
      for (int i = 0; i < unfilled.size(); i += 2) {
        settled &= settle(unfilled.get(i), (Object[]) unfilled.get(i + 1));
      }
      if (settled) {
        return;
      }
    }
    throw new UnencodableException(
        "has a cycle through a set or map whose elements do not stay distinct. Base their equals"
            + " and hashCode on an id.");
  }

  @SuppressWarnings("unchecked") // A copy's map gets what the original held; a read is checked.
  private static void putAll(Object map, Object[] pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      ((Map<Object, Object>) map).put(pairs[i], pairs[i + 1]);
    }
  }

  /** Fills the container anew unless it finds all its contents, and tells whether it did. */
  @SuppressWarnings("unchecked") // As above.
  private static boolean settle(Object container, Object[] contents) {
    Set<?> keys = container instanceof Map<?, ?> map ? map.keySet() : (Set<?>) container;
    int step = container instanceof Map ? 2 : 1;
    boolean intact = keys.size() * step == contents.length;
    for (int i = 0; intact && i < contents.length; i += step) {
      intact = keys.contains(contents[i]);
    }
    if (!intact) {
      keys.clear();
      if (container instanceof Map) {
        putAll(container, contents);
      } else {
        Collections.addAll((Set<Object>) container, contents);
      }
    }
    return intact;
  }
}
