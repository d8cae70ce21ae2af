package dev.seawall.chaos.node;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A way to cache the rows. Each write returns whether it was confirmed. */
interface Client {
  Table table();

  @Nullable Row get(long key);

  Map<Long, Row> getAll(List<Long> keys);

  CompletableFuture<@Nullable Row> getAsync(long key);

  boolean update(long key, Runnable commit);

  boolean invalidate(long key);

  boolean clear();

  /** Whether this node serves from every partition, and has no invalidation left to deliver. */
  boolean isSettled();

  /** How many reads each tier has answered. */
  Map<String, Long> hits();
}
