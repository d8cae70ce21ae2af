package dev.seawall.internal.read;

import dev.seawall.Answer;
import dev.seawall.Answer.Freshness;
import dev.seawall.CacheStats;
import dev.seawall.LoadException;
import dev.seawall.Loader;
import dev.seawall.OverloadedException;
import dev.seawall.Priority;
import dev.seawall.WarmUp;
import dev.seawall.internal.local.Entry;
import dev.seawall.internal.local.Keys;
import dev.seawall.internal.local.LocalTier;
import dev.seawall.internal.local.ReadLease;
import dev.seawall.internal.local.Tenure;
import dev.seawall.internal.stats.HotKeys;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The entrances to a cache's read path. Each first tries {@link #nearby}: the key rule, the local
 * tier and the filter, with no lock and no allocation. What that cannot answer becomes a {@link
 * Call}, which the {@link Dispatcher} takes on to a flight, Redis, the guard and the loader.
 */
public final class Reader<K, V> {
  private static final int MAX_ASYNC_READS = 100_000;

  /** A larger {@code getAll} goes in parts, so that it holds few leases and little memory. */
  private static final int MIN_WINDOW = 500;

  private final Parts<K, V> parts;
  private final Engine engine;
  private final Keys<K> keys;
  private final Values<V> values;
  private final LocalTier<K, V> local;
  private final LongSupplier clock;
  private final @Nullable Predicate<? super K> validKeys;
  private final @Nullable KnownKeys<K> knownKeys;
  private final ReadLease wholeLease;
  private final Counters counters = new Counters();
  private final HotKeys<K> hotKeys;
  private final Dispatcher<K, V> dispatcher;
  private final Entry<V> ruledOut = new Entry<>(null, new Tenure(new ReadLease(0)), 0, 0, 0, 0);

  public Reader(Parts<K, V> parts, ReadLease wholeLease) {
    this.parts = parts;
    this.wholeLease = wholeLease;
    engine = parts.engine();
    keys = parts.keys();
    values = parts.values();
    local = parts.local();
    clock = engine.clock;
    validKeys = parts.options().validKeys();
    dispatcher = new Dispatcher<>(parts, counters);
    knownKeys =
        parts.options().knownKeys() == null
            ? null
            : new KnownKeys<>(parts, parts.options().knownKeys(), wholeLease, this::exists);
    hotKeys =
        new HotKeys<>(
            parts.options().hotKeys(),
            key -> new String(keys.encode(key).bytes(), StandardCharsets.UTF_8));
  }

  /** Null if the answer is not on this node. {@code key} is normalized. */
  private @Nullable Entry<V> nearby(K key, @Nullable Loader<? super K, ? extends V> loader) {
    if (validKeys != null && !validKeys.test(key)) {
      counters.invalidKeys.increment();
      return ruledOut;
    }
    long now = clock.getAsLong();
    hotKeys.sample(key, now);
    Entry<V> entry = local.value(key, now);
    if (entry == null) {
      if (knownKeys != null && knownKeys.rejects(key, now)) {
        counters.filterRejections.increment();
        return ruledOut;
      }
      entry = local.absence(key, now);
    }
    if (entry == null || (entry.isDue(now) && refreshedHere(key, entry, loader, now))) {
      counters.slowReads.increment();
      return null;
    }
    counters.localHits.increment();
    return entry;
  }

  /** True if this thread did the refresh, after which the entry may be too old to serve. */
  private boolean refreshedHere(
      K key, Entry<V> entry, @Nullable Loader<? super K, ? extends V> loader, long now) {
    if (loader != null && engine.chain.get() != null) {
      return false;
    }
    Call<K, V> refresh = dispatcher.fetcher.refresh(keys.encode(key), entry, loader, now);
    if (refresh != null) {
      await(refresh);
    }
    return refresh != null;
  }

  public @Nullable V get(
      K given, Priority priority, @Nullable Loader<? super K, ? extends V> loader) {
    K key = keys.normalize(given);
    Entry<V> entry = nearby(key, loader);
    return entry != null ? values.handOut(entry.value()) : read(key, priority, loader).value();
  }

  public Answer<V> getAnswer(K given, Priority priority) {
    K key = keys.normalize(given);
    Entry<V> entry = nearby(key, null);
    return entry != null
        ? new Answer<>(values.handOut(entry.value()), Freshness.FRESH)
        : read(key, priority, null).toAnswer();
  }

  private Want<K, V> read(
      K key, Priority priority, @Nullable Loader<? super K, ? extends V> loader) {
    Call<K, V> call = new Call<>(engine, Call.Kind.SINGLE, priority, loader, engine.chain.get());
    Want<K, V> want = new Want<>(call, keys.encode(key));
    start(call, List.of(want));
    await(call);
    return want;
  }

  public Map<K, V> getAll(Iterable<? extends K> given) {
    return getAll(given, Call.Kind.DETACHED, parts.options().priority());
  }

  private Map<K, V> getAll(Iterable<? extends K> given, Call.Kind kind, Priority priority) {
    // A null holds a key's place in the order until it is answered.
    Map<K, @Nullable V> found = new LinkedHashMap<>();
    List<K> missing = new ArrayList<>();
    for (K key : given) {
      K normalized = keys.normalize(key);
      if (!found.containsKey(key)) {
        Entry<V> entry = nearby(normalized, null);
        found.put(key, entry == null ? null : values.handOut(entry.value()));
        if (entry == null) {
          missing.add(key);
        }
      }
    }
    int window = Math.max(MIN_WINDOW, parts.options().maxBatch());
    for (int from = 0; from < missing.size(); from += window) {
      List<K> some = missing.subList(from, Math.min(from + window, missing.size()));
      Call<K, V> call = new Call<>(engine, kind, priority, null, engine.chain.get());
      List<Want<K, V>> wants = new ArrayList<>(some.size());
      some.forEach(key -> wants.add(new Want<>(call, keys.of(key))));
      start(call, wants);
      await(call);
      for (int i = 0; i < some.size(); i++) {
        found.put(some.get(i), wants.get(i).value());
      }
    }
    found.values().removeIf(value -> value == null);
    return found;
  }

  // The callback passes on both outcomes.
  @SuppressWarnings("FutureReturnValueIgnored")
  public CompletableFuture<@Nullable V> getAsync(K given) {
    K key = keys.normalize(given);
    Entry<V> entry = nearby(key, null);
    if (entry != null) {
      return CompletableFuture.completedFuture(values.handOut(entry.value()));
    }
    Chain outer = engine.chain.get();
    Call<K, V> call =
        new Call<>(engine, Call.Kind.DETACHED, parts.options().priority(), null, outer);
    Want<K, V> want = new Want<>(call, keys.encode(key));
    if (engine.asyncReads.incrementAndGet() > MAX_ASYNC_READS) {
      call.fail(
          new OverloadedException(
              "Cache '%s': %d asynchronous reads are under way on this node already"
                  .formatted(parts.options().name(), MAX_ASYNC_READS)));
    } else {
      start(call, List.of(want));
    }
    // Inside a loader it must end before that does, as it runs under that loader's permit.
    if (outer != null) {
      serve(call);
    }
    CompletableFuture<@Nullable V> result = new CompletableFuture<>();
    call.done.whenCompleteAsync(
        (done, failure) -> {
          engine.asyncReads.decrementAndGet();
          if (failure == null) {
            result.complete(want.value());
          } else if (failure instanceof Call.Failure failed) {
            result.completeExceptionally(failed.reason);
          }
        },
        call.isOver() ? Runnable::run : engine.callbacks);
    result.whenComplete((value, gaveUp) -> call.done.cancel(false));
    if (outer == null) {
      call.handOver();
    }
    return result;
  }

  private void start(Call<K, V> call, List<Want<K, V>> wants) {
    call.run(
        () -> {
          if (call.outer != null) {
            refuseCycle(call.outer, wants);
          }
          dispatcher.dispatch(call, wants);
        });
  }

  private void refuseCycle(Chain outer, List<Want<K, V>> wants) {
    Set<K> wanted = new HashSet<>();
    wants.forEach(want -> wanted.add(want.key.value()));
    if (outer.isRepeatedBy(local, wanted)) {
      throw new IllegalStateException(
          "Cache '%s' has a cycle: a loader reads the key that it is loading, directly or through other loaders"
              .formatted(parts.options().name()));
    }
  }

  private void serve(Call<K, V> call) {
    if (!call.serve(call::isOver)) {
      String message = "Cache '" + parts.options().name() + "': the caller was interrupted";
      call.fail(new LoadException(message, new InterruptedException()));
    }
    call.handOver();
  }

  // The wrapper only carried the reason.
  @SuppressWarnings("UnusedException")
  private void await(Call<K, V> call) {
    serve(call);
    try {
      call.done.join();
    } catch (CompletionException e) {
      Throwable reason = e.getCause() instanceof Call.Failure failed ? failed.reason : e;
      if (reason instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) reason;
    }
  }

  /** Asks the database itself, at low priority. Blocks. */
  private boolean exists(K key) {
    Call<K, V> call = new Call<>(engine, Call.Kind.UPKEEP, Priority.LOW, null, null);
    Want<K, V> want = new Want<>(call, keys.encode(key));
    call.run(() -> dispatcher.loadAlone(want));
    await(call);
    return want.value() != null;
  }

  public WarmUp warmUp(Iterable<? extends K> given) {
    engine.requireOpen(parts.options().name());
    return Warmer.start(
        parts, wholeLease, given, batch -> getAll(batch, Call.Kind.UPKEEP, Priority.LOW));
  }

  /** A key has changed, and may have come into being. */
  public void changed(K key) {
    if (knownKeys != null) {
      knownKeys.add(key);
    }
    local.drop(key);
  }

  /** Changes may have gone unseen. */
  public void lostTrack() {
    if (knownKeys != null) {
      knownKeys.discard();
    }
    local.sweepSoon(engine.loaders);
  }

  public boolean isReady() {
    return knownKeys == null || knownKeys.isReady();
  }

  public void tick(long now) {
    dispatcher.tick(now);
    hotKeys.tick(now, counters.reads());
    if (knownKeys != null) {
      knownKeys.tick(now);
    }
  }

  /** Fails the reads that are still waiting. */
  public void close() {
    dispatcher.close();
  }

  public CacheStats stats(CacheStats.Writes writes) {
    return counters.snapshot(
        values.uncached.sum(),
        local.size(),
        writes,
        knownKeys == null ? new CacheStats.Filter(false, 0, 0, 0) : knownKeys.stats(),
        hotKeys.top());
  }
}
