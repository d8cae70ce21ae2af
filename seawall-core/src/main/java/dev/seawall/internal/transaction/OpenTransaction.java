package dev.seawall.internal.transaction;

import dev.seawall.Confirmation;
import dev.seawall.internal.coherence.Snapshot;
import dev.seawall.internal.write.Waits;
import dev.seawall.spi.Invalidation;
import dev.seawall.spi.Transaction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One transaction, and its part in each cache that it has touched. */
public final class OpenTransaction implements Transaction {
  final boolean readOnly;
  final @Nullable Snapshot snapshot;

  private final Map<Writes<?, ?>, Enlistment<?, ?>> caches = new LinkedHashMap<>();
  private boolean partlyRolledBack;
  private boolean ended;

  public OpenTransaction(boolean readOnly, OptionalLong beganAt) {
    this.readOnly = readOnly;
    snapshot = beganAt.isPresent() ? new Snapshot(beganAt.getAsLong(), 0) : null;
  }

  // Each enlistment is stored under the cache that it was made for.
  @SuppressWarnings("unchecked")
  <K, V> Enlistment<K, V> in(Writes<K, V> cache) {
    return (Enlistment<K, V>) caches.computeIfAbsent(cache, same -> new Enlistment<>(this, cache));
  }

  boolean hasEnded() {
    return ended;
  }

  @Override
  public List<Invalidation> writes() {
    return caches.values().stream().flatMap(cache -> cache.writes().stream()).toList();
  }

  @Override
  public void savepointRolledBack() {
    partlyRolledBack = true;
  }

  @Override
  public void beforeCommit() {
    Waits.join(
        CompletableFuture.allOf(
            caches.values().stream().map(Enlistment::mark).toArray(CompletableFuture<?>[]::new)));
  }

  @Override
  public Confirmation ended(End end) {
    ended = true;
    boolean mayStore = end == End.COMMITTED && !partlyRolledBack;
    List<CompletableFuture<Confirmation>> ends =
        caches.values().stream().map(cache -> cache.end(end != End.UNKNOWN, mayStore)).toList();
    return ends.stream().map(Waits::join).reduce(Confirmation.CONFIRMED, Writes::weaker);
  }
}
