package dev.seawall.spring.internal.cache;

import dev.seawall.spring.internal.values.Cached;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One key of one cache, in one call.
 *
 * @param key as Spring built it
 * @param text as the core has it
 * @param keeps false for a value that {@code unless} rules out; null if there is no such rule
 */
record Slot(
    SpringCache cache,
    Object key,
    String text,
    ValueForm form,
    @Nullable Predicate<@Nullable Object> keeps) {

  static @Nullable Object valueOf(@Nullable Entry entry) {
    return entry == null ? null : entry.cached().value();
  }

  /** What the core is to have for a value. A null that is to be kept is an absent key. */
  @Nullable Entry entry(@Nullable Object value, boolean mayStore) {
    boolean store = mayStore && (keeps == null || keeps.test(value));
    Cached cached = new Cached(value, form.type(), store);
    if (value == null) {
      return store ? null : new Entry(cached, Duration.ZERO);
    }
    return new Entry(cached, cache.policy.ttl().apply(key, value));
  }

  /** Whether a miss can go to the bulk loader, in place of the method. */
  boolean isLoadedInBulk() {
    return keeps == null && form.raw() == cache.policy.bulkType();
  }

  /** False, with a warning, for what a method with another return type has left under this key. */
  boolean accepts(@Nullable Entry entry) {
    boolean fits = form.fits(valueOf(entry));
    if (!fits) {
      cache.warnOnce(
          "is bypassed by a method that returns %s, as its key holds another type. Give each type its own cache or keys."
              .formatted(form.raw().getName()));
    }
    return fits;
  }

  void loadEnded(long startedAt) {
    Duration limit = cache.policy.loadTimeout();
    if (System.nanoTime() - startedAt >= limit.toNanos()) {
      cache.warnOnce(
          "did not store a result that took longer than %s. Raise seawall.guard.load-timeout."
              .formatted(limit));
    }
  }
}
