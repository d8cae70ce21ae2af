package dev.seawall.spring.internal.cache;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.seawall.Answer;
import dev.seawall.Cache;
import dev.seawall.OverloadedException;
import dev.seawall.spi.CacheControl;
import dev.seawall.spi.OpenWrite;
import dev.seawall.spring.internal.values.CacheKeys;
import dev.seawall.spring.internal.values.NotCacheableException;
import dev.seawall.spring.internal.values.ValueTypes;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.support.SimpleValueWrapper;

/** A Seawall cache as Spring's {@code Cache}. */
public final class SpringCache implements org.springframework.cache.Cache {
  static final System.Logger LOG = System.getLogger("dev.seawall.spring");

  /** A reason may name a class, and classes can be generated without end. */
  private static final int MAX_WARNINGS = 100;

  private record Prefixed(String prefix, Object key) {}

  final Cache<String, Entry> core;
  final CacheControl<String, Entry> control;
  final CachePolicy policy;
  final ValueTypes types;

  /** For a bare put, which may store only the classes that are known. */
  final ValueForm knownValue;

  private final ColumnKeys columnKeys;
  private final ValueForm loadedValue;
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();

  public SpringCache(Cache<String, Entry> core, ValueTypes types, CachePolicy policy) {
    this.core = core;
    this.types = types;
    this.policy = policy;
    control = CacheControl.of(core);
    knownValue = new ValueForm(Object.class, types.runtime(null));
    loadedValue = new ValueForm(Object.class, types.declared(Object.class));
    columnKeys = new ColumnKeys(text -> policy.normalize().apply(text) != null);
    control.makeColumnKeysWith(columnKeys::of);
  }

  public ColumnKeys columnKeys() {
    return columnKeys;
  }

  void warnOnce(String problem) {
    if (warnings.size() < MAX_WARNINGS && warnings.add(problem)) {
      LOG.log(WARNING, "Cache '" + getName() + "' " + problem);
    }
  }

  /** Null if nothing can be cached under this key. */
  @Nullable Slot slot(Object key, ValueForm form, @Nullable Predicate<@Nullable Object> keeps) {
    String prefix = policy.prefix().get();
    if (!prefix.isEmpty()) {
      warnOnce(
          "has a key prefix that varies, and is therefore part of each key. A change feed cannot name such keys.");
    }
    String text;
    try {
      text = CacheKeys.text(prefix.isEmpty() ? key : new Prefixed(prefix, key));
    } catch (NotCacheableException e) {
      warnOnce("is bypassed for a key that cannot be cached: " + e.getMessage());
      return null;
    }
    // Here and not only in the core, so that a normalizer that throws does so with no write open.
    String normal = policy.normalize().apply(text);
    if (normal == null) {
      warnOnce("is bypassed for keys that are not of the key type of its CacheRules");
      return null;
    }
    return new Slot(this, key, normal, form, keeps);
  }

  private List<Slot> slots(Object key, ValueForm form) {
    Slot slot = slot(requireNonNull(key, "A cache key must not be null"), form, null);
    return slot == null ? List.of() : List.of(slot);
  }

  @Override
  public String getName() {
    return core.name();
  }

  @Override
  public Cache<String, ?> getNativeCache() {
    return core;
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    List<Slot> slots = slots(key, knownValue);
    return slots.isEmpty() ? null : wrap(control.peek(slots.get(0).text()));
  }

  private static @Nullable ValueWrapper wrap(@Nullable Answer<Entry> answer) {
    return answer == null ? null : new SimpleValueWrapper(Slot.valueOf(answer.value()));
  }

  // Spring's contract leaves T to the caller when no type is given.
  @SuppressWarnings("unchecked")
  @Override
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    ValueWrapper found = get(key);
    Object value = found == null ? null : found.get();
    if (value != null && type != null && !type.isInstance(value)) {
      throw new IllegalStateException(
          "Cache '%s' holds a %s under this key, not a %s"
              .formatted(getName(), value.getClass().getName(), type.getName()));
    }
    return (T) value;
  }

  // Spring's contract leaves T to the caller.
  @SuppressWarnings("unchecked")
  @Override
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    Read read = new Read(slots(key, loadedValue), null);
    try {
      return (T) read.get(loader::call);
    } catch (OverloadedException refused) {
      throw refused;
    } catch (Exception e) {
      throw new ValueRetrievalException(key, loader, e);
    }
  }

  @Override
  public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
    List<Slot> slots = slots(key, knownValue);
    return slots.isEmpty()
        ? completedFuture(null)
        : control.peekAsync(slots.get(0).text()).thenApply(SpringCache::wrap);
  }

  // Spring's contract leaves T to the caller.
  @SuppressWarnings("unchecked")
  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    AsyncRead read = new AsyncRead(slots(key, loadedValue));
    return (CompletableFuture<T>) read.get(Nesting.current(), nesting -> loader.get());
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    for (Slot slot : slots(key, knownValue)) {
      Entry entry = slot.entry(value, true);
      OpenWrite<String, Entry> write = Write.join(control.beginWrite(List.of(slot.text())));
      try {
        write.put(slot.text(), entry);
      } finally {
        Write.join(write.end());
      }
    }
  }

  /** A load that gives {@code value}, so of several callers on any nodes, one stores its own. */
  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    AtomicBoolean offered = new AtomicBoolean();
    Callable<@Nullable Object> offer =
        () -> {
          offered.set(true);
          return value;
        };
    // A hit near its end would call the loader too, to refresh it.
    ValueWrapper present = get(key);
    if (present != null) {
      return present;
    }
    Object found = get(key, offer);
    return offered.get() ? null : new SimpleValueWrapper(found);
  }

  @Override
  public void evict(Object key) {
    slots(key, knownValue).forEach(slot -> core.invalidate(slot.text()));
  }

  @Override
  public void clear() {
    core.clear();
  }

  @Override
  public String toString() {
    return core.toString();
  }
}
