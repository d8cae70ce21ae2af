package dev.seawall.internal.read;

import dev.seawall.Loader;
import dev.seawall.Priority;
import dev.seawall.internal.coherence.Step;
import dev.seawall.internal.local.Entry;
import dev.seawall.internal.local.Key;
import dev.seawall.internal.local.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks Redis for the keys that a call leads, and acts on each reply. */
final class Fetcher<K, V> {
  final Parts<K, V> parts;
  final Counters counters;

  private final Loads<K, V> loads;
  private final Watchlist<K, V> watchlist;

  Fetcher(Parts<K, V> parts, Counters counters, Loads<K, V> loads, Watchlist<K, V> watchlist) {
    this.parts = parts;
    this.counters = counters;
    this.loads = loads;
    this.watchlist = watchlist;
  }

  void ask(Call<K, V> call, List<Fetch<K, V>> fetches) {
    if (fetches.isEmpty()) {
      return;
    }
    List<Step> steps = new ArrayList<>(fetches.size());
    fetches.forEach(fetch -> steps.add(fetch.question));
    parts.shared().send(steps, () -> call.execute(() -> replied(call, fetches)));
  }

  private void replied(Call<K, V> call, List<Fetch<K, V>> fetches) {
    long now = parts.now();
    List<Load<K, V>> granted = new ArrayList<>();
    List<Fetch<K, V>> again = new ArrayList<>();
    for (Fetch<K, V> fetch : fetches) {
      Step reply = fetch.question;
      switch (reply.status()) {
        case VALUE -> {
          if (!accept(fetch, reply, now) && !fetch.isAbandoned()) {
            fetch.question = Step.supersede(fetch.key.bytes(), reply.version());
            watchlist.add(fetch);
            again.add(fetch);
          }
        }
        case GRANTED -> {
          fetch.granted(reply.token(), now);
          watchlist.add(fetch);
          granted.add(fetch);
        }
        case BUSY -> {
          if (fetch.isRefresh()) {
            fetch.settle(new Outcome.Retry<>());
          } else {
            watchlist.add(fetch);
            fetch.awaitLease(now);
          }
        }
        default -> fetch.settle(new Outcome.Bypass<>(reply.status() == Step.Status.FAILED));
      }
    }
    ask(call, again);
    loads.submit(call, granted);
  }

  private boolean accept(Fetch<K, V> fetch, Step reply, long now) {
    Entry<V> entry = fetch.found(reply, now);
    if (entry != null && !fetch.isRefresh()) {
      counters.redisHits.increment();
      if (entry.isDue(now) && fetch.call.loader == null) {
        refresh(fetch.key, entry, null, now);
      }
    }
    return entry != null;
  }

  /**
   * Starts to replace an entry that is near its end, unless the database is busy. With the cache's
   * loader that happens in the background. With a caller's own it needs that caller's thread.
   *
   * @return the call that the caller then has to serve, or null
   */
  @Nullable Call<K, V> refresh(
      Key<K> key, Entry<V> entry, @Nullable Loader<? super K, ? extends V> loader, long now) {
    entry.postponeRefresh(now);
    boolean renewal = parts.lifetimes().neverExpire() && entry.value() != null;
    if (!renewal && !(parts.options().earlyRefresh() && parts.engine().gate.hasRoom())) {
      return null;
    }
    Call<K, V> call = new Call<>(parts.engine(), Call.Kind.UPKEEP, Priority.LOW, loader, null);
    Fetch<K, V> fetch = new Fetch<>(this, call, null, key, parts.shared().tenure(key.bytes()), now);
    if (!fetch.tenure.trustedAt(now) || !parts.local().attachRefresh(fetch)) {
      return null;
    }
    fetch.question =
        renewal
            ? Step.touch(key.bytes(), Lifetimes.RENEWED_MILLIS)
            : Step.supersede(key.bytes(), entry.version());
    fetch.whenSettled(outcome -> call.execute(() -> call.done.complete(null)));
    ask(call, List.of(fetch));
    if (loader != null) {
      return call;
    }
    call.handOver();
    return null;
  }
}
