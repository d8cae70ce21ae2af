package dev.seawall.internal.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What one transaction has read and written in one cache. */
final class Enlistment<K, V> implements Scope<K, V> {
  /** A transaction that writes more keys clears the cache instead. */
  private static final int MAX_WRITTEN = 100_000;

  /** Of the values that are kept to be stored after the commit. */
  private static final int MAX_KEPT_BYTES = 16 << 20;

  private static final int KEPT_OVERHEAD = 256;

  private record Kept<K, V>(Key<K> key, Prepared<V> value) {}

  private final OpenTransaction transaction;
  private final Writes<K, V> cache;
  private final Map<K, Key<K>> written = new HashMap<>();
  private final Map<K, Kept<K, V>> kept = new HashMap<>();
  private long keptBytes;
  private boolean cleared;
  private volatile @Nullable Mark mark;
  private boolean writtenSinceMark;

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
  synchronized void put(Key<K> key, @Nullable Prepared<V> value) {
    write(List.of(key));
    if (value != null) {
      keep(key, value);
    }
  }

  private void keep(Key<K> key, Prepared<V> value) {
    byte[] encoded = value.encoded();
    if (encoded != null && (keptBytes += encoded.length + KEPT_OVERHEAD) <= MAX_KEPT_BYTES) {
      kept.put(key.value(), new Kept<>(key, value));
    }
  }

  /** With null, the whole cache. */
  synchronized void write(@Nullable List<Key<K>> keys) {
    boolean before = hasWrites();
    writtenSinceMark = true;
    if (keys == null || written.size() + keys.size() > MAX_WRITTEN) {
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
  }

  private boolean hasWrites() {
    return cleared || !written.isEmpty();
  }

  private List<byte @Nullable []> targets() {
    return Writes.bytesOf(cleared ? null : written.values());
  }

  synchronized List<Invalidation> writes() {
    List<Invalidation> writes = new ArrayList<>();
    for (byte[] key : targets()) {
      String text = key == null ? null : new String(key, UTF_8);
      writes.add(new Invalidation(cache.name(), text, cache.writer.replicaLagMillis()));
    }
    return writes;
  }

  synchronized CompletableFuture<?> mark() {
    if (!hasWrites() || mark != null) {
      return completedFuture(null);
    }
    writtenSinceMark = false;
    return cache.writer.mark(targets(), true).thenAccept(set -> mark = set);
  }

  /** Even after a rollback: an invalidation may have been meant for an earlier commit. */
  synchronized CompletableFuture<Confirmation> end(boolean outcomeKnown, boolean mayStore) {
    Mark held = mark;
    CompletableFuture<Confirmation> confirmation =
        held == null ? completedFuture(Confirmation.CONFIRMED) : held.release(outcomeKnown);
    if (hasWrites()) {
      cache.writingTransactions.decrementAndGet();
      if (held == null || writtenSinceMark) {
        confirmation =
            confirmation.thenCombine(cache.writer.invalidate(targets(), 0), Writes::weaker);
      }
    }
    Snapshot began = transaction.snapshot;
    if (!mayStore || began == null || kept.isEmpty()) {
      return confirmation;
    }
    Snapshot snapshot = held == null ? began : held.snapshotAt(began.takenAt());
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
