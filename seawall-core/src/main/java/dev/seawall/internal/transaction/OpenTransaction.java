package dev.seawall.internal.transaction;

import dev.seawall.Confirmation;
import dev.seawall.internal.coherence.Snapshot;
import dev.seawall.internal.write.Waits;
import dev.seawall.spi.Invalidation;
import dev.seawall.spi.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One transaction, and its part in each cache that it has touched. */
final class OpenTransaction implements Transaction {
  enum Stage {
    OPEN,
    /** Its writes are marked, and so is each further one as it is made. */
    COMMITTING,
    ENDED,
    /** There is no transaction to wait for, but the caller holds a connection. */
    CONNECTION_ONLY
  }

  final boolean readOnly;
  final @Nullable Snapshot snapshot;

  private final Transactions node;
  private final Map<Writes<?, ?>, Enlistment<?, ?>> caches = new LinkedHashMap<>();
  private boolean partlyRolledBack;
  private volatile Stage stage;
  private Consumer<List<Invalidation>> journal = writes -> {};
  private List<RunningWrite> around = List.of();

  OpenTransaction(Transactions node, Stage stage, boolean readOnly, OptionalLong beganAt) {
    this.node = node;
    this.stage = stage;
    this.readOnly = readOnly;
    snapshot = beganAt.isPresent() ? new Snapshot(beganAt.getAsLong(), 0) : null;
  }

  // Each enlistment is stored under the cache that it was made for.
  @SuppressWarnings("unchecked")
  <K, V> Enlistment<K, V> in(Writes<K, V> cache) {
    return (Enlistment<K, V>) caches.computeIfAbsent(cache, same -> new Enlistment<>(this, cache));
  }

  boolean hasEnded() {
    return stage == Stage.ENDED;
  }

  Stage stage() {
    return stage;
  }

  void record(List<Invalidation> writes) {
    if (!writes.isEmpty()) {
      journal.accept(writes);
    }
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
  public void beforeCommit(Consumer<List<Invalidation>> journal) {
    this.journal = journal;
    around = node.writesAroundCaller();
    List<Invalidation> all = new ArrayList<>(writes());
    around.forEach(write -> all.addAll(write.invalidations()));
    record(all);
    beforeCommit();
  }

  @Override
  public void beforeCommit() {
    stage = Stage.COMMITTING;
    Waits.join(
        CompletableFuture.allOf(
            caches.values().stream().map(Enlistment::mark).toArray(CompletableFuture<?>[]::new)));
  }

  @Override
  public Confirmation ended(End end) {
    stage = Stage.ENDED;
    boolean mayStore = end == End.COMMITTED && !partlyRolledBack;
    List<CompletableFuture<Confirmation>> ends =
        caches.values().stream().map(cache -> cache.end(end != End.UNKNOWN, mayStore)).toList();
    boolean covered = around.stream().allMatch(write -> write.mark().isHeld());
    return ends.stream()
        .map(Waits::join)
        .reduce(covered ? Confirmation.CONFIRMED : Confirmation.PENDING, Writes::weaker);
  }
}
