package dev.seawall.cdc.internal.relay;

import dev.seawall.Confirmation;
import dev.seawall.cdc.internal.mapping.Invalidations;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Items that are sent together. Only the courier's thread touches one. */
final class Batch {
  final long madeAt = System.nanoTime();
  final Invalidations changes;

  /** How many items it was made of. */
  final int weight;

  @Nullable String position;
  Item.@Nullable Beat beat;

  /** Whether its position is safe once it and all batches before it are confirmed. */
  boolean settles;

  CompletableFuture<Confirmation> outcome = new CompletableFuture<>();

  private Batch(Invalidations changes, int weight) {
    this.changes = changes;
    this.weight = weight;
  }

  Batch(List<Item> items) {
    this(new Invalidations(), items.size());
    for (Item item : items) {
      if (item instanceof Item.Change change) {
        changes.add(change.cache(), change.key());
      } else if (item instanceof Item.Position reached) {
        position = reached.text();
      } else if (item instanceof Item.Beat latest) {
        beat = latest;
      }
    }
  }

  static Batch settling(String position) {
    Batch batch = new Batch(List.of(new Item.Position(position)));
    batch.settles = true;
    return batch;
  }

  /** The same changes, to be sent a second time. */
  Batch repeated() {
    return new Batch(changes, weight);
  }

  /** Null while it is on its way. */
  @Nullable Confirmation result() {
    return outcome.isDone() ? outcome.join() : null;
  }
}
