package dev.seawall.internal.transaction;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.seawall.Confirmation;
import dev.seawall.internal.coherence.Snapshot;
import dev.seawall.internal.local.Key;
import dev.seawall.internal.read.Scope;
import dev.seawall.internal.read.Values.Prepared;
import dev.seawall.internal.write.Mark;
import dev.seawall.spi.Invalidation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What one transaction has read and written in one cache. */
final class Enlistment<K, V> implements Scope<K, V> {
  /** Of the values that are kept to be stored after the commit. */
  private static final int MAX_KEPT_BYTES = 16 << 20;

  private static final int KEPT_OVERHEAD = 256;

  private record Kept<K, V>(Key<K> key, Prepared<V> value) {}

  private final OpenTransaction transaction;
  private final Writes<K, V> cache;
  private final Map<K, Key<K>> written = new HashMap<>();
  private final Map<K, Kept<K, V>> kept = new HashMap<>();
  private long keptBytes;
  private volatile boolean cleared;

  /** The first is for all that was written before the commit began. Null if it was refused. */
  private final List<CompletableFuture<@Nullable Mark>> marks = new ArrayList<>();

  Enlistment(OpenTransaction transaction, Writes<K, V> cache) {
    this.transaction = transaction;
    this.cache = cache;
  }

  @Override
  public synchronized boolean wrote(K key) {
    return cleared || written.containsKey(key);
  }

  @Override
  public boolean isReadOnly() {
    return transaction.readOnly;
  }

  @Override
  public @Nullable Snapshot snapshot() {
    return transaction.snapshot;
  }

  @Override
  public synchronized void loaded(Key<K> key, Prepared<V> value) {
    if (!wrote(key.value())) {
      keep(key, value);
    }
  }

  /** The result of a write, which may be computed from anything that the transaction has read. */
  CompletableFuture<?> put(Key<K> key, @Nullable Prepared<V> value) {
    CompletableFuture<?> noted = write(List.of(key));
    if (value != null) {
      keep(key, value);
    }
    return noted;
  }

  private synchronized void keep(Key<K> key, Prepared<V> value) {
    byte[] encoded = value.encoded();
    if (encoded != null && (keptBytes += encoded.length + KEPT_OVERHEAD) <= MAX_KEPT_BYTES) {
      kept.put(key.value(), new Kept<>(key, value));
    }
  }

  boolean hasEnded() {
    return transaction.hasEnded();
  }

  /** Whether writes wait for the commit. */
  boolean defersWrites() {
    return transaction.stage() != OpenTransaction.Stage.CONNECTION_ONLY;
  }

  /** With null, the whole cache. The commit may go ahead once the future completes. */
  CompletableFuture<?> write(@Nullable List<Key<K>> keys) {
    if (!note(keys) || transaction.stage() != OpenTransaction.Stage.COMMITTING) {
      return completedFuture(null);
    }
    List<byte @Nullable []> late = Writes.bytesOf(cleared ? null : keys);
    CompletableFuture<?> marked = mark(late);
    transaction.record(cache.invalidations(late));
    return marked;
  }

  /** False if all of them were written already. */
  private synchronized boolean note(@Nullable List<Key<K>> keys) {
    boolean wasCleared = cleared;
    int known = written.size();
    boolean before = hasWrites();
    if (keys == null || written.size() + keys.size() > Writes.MAX_KEYS) {
      cleared = true;
      written.clear();
      kept.clear();
    } else {
      for (Key<K> key : keys) {
        written.put(key.value(), key);
        kept.remove(key.value());
      }
    }
    if (!before && hasWrites()) {
      cache.writingTransactions.incrementAndGet();
    }
    return !wasCleared && (cleared || written.size() > known);
  }

  private boolean hasWrites() {
    return cleared || !written.isEmpty();
  }

  private List<byte @Nullable []> targets() {
    return Writes.bytesOf(cleared ? null : written.values());
  }

  synchronized List<Invalidation> writes() {
    return cache.invalidations(targets());
  }

  synchronized CompletableFuture<?> mark() {
    return hasWrites() ? mark(targets()) : completedFuture(null);
  }

  private synchronized CompletableFuture<?> mark(List<byte @Nullable []> keys) {
    cache.requireOpenForCommit();
    CompletableFuture<Mark> set = cache.writer.mark(keys, true);
    marks.add(set.handle((mark, refused) -> mark));
    return set;
  }

  /** Even after a rollback: an invalidation may have been meant for an earlier commit. */
  synchronized CompletableFuture<Confirmation> end(boolean outcomeKnown, boolean mayStore) {
    List<Mark> held = marks.stream().map(CompletableFuture::join).filter(Objects::nonNull).toList();
    CompletableFuture<Confirmation> confirmation = completedFuture(Confirmation.CONFIRMED);
    for (Mark mark : held) {
      confirmation = confirmation.thenCombine(mark.release(outcomeKnown), Writes::weaker);
    }
    if (hasWrites()) {
      if (held.isEmpty() || held.size() < marks.size()) {
        confirmation =
            confirmation.thenCombine(cache.writer.invalidate(targets(), 0), Writes::weaker);
      }
      cache.writingTransactions.decrementAndGet();
    }
    Snapshot began = transaction.snapshot;
    if (!mayStore || began == null || kept.isEmpty()) {
      return confirmation;
    }
    Snapshot snapshot = held.isEmpty() ? began : held.get(0).snapshotAt(began.takenAt());
    List<Kept<K, V>> values = List.copyOf(kept.values());
    return confirmation.thenCompose(
        result ->
            CompletableFuture.allOf(
                    values.stream()
                        .map(one -> cache.reader().store(one.key(), one.value(), snapshot))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(stored -> result));
  }
}
