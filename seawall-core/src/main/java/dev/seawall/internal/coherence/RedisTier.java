package dev.seawall.internal.coherence;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.seawall.internal.local.ReadLease;
import dev.seawall.internal.local.Tenure;
import dev.seawall.internal.redis.Names;
import dev.seawall.internal.redis.RedisFault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One cache in Redis: hands each step and change to the partition of its key. */
final class RedisTier implements SharedTier {
  /** Part of the format: every node must put a key in the same partition. */
  private static final Hasher64 PLACEMENT = Hashing.xxh3_64();

  private final RedisNode node;
  private final CacheTerms terms;
  private final byte[] name;
  private final byte[] keyPrefix;

  private Observer observer = Observer.NOBODY;

  /** Empty until Redis is first reached, since its kind decides how many partitions there are. */
  private volatile List<Shard> shards = List.of();

  private volatile Tenure unrouted = new Tenure(new ReadLease(System.nanoTime()));

  RedisTier(RedisNode node, CacheTerms terms) {
    this.node = node;
    this.terms = terms;
    name = terms.name().getBytes(UTF_8);
    keyPrefix = (terms.name() + ":").getBytes(UTF_8);
  }

  @Override
  public void start(Observer cache) {
    Runnable register =
        () -> {
          observer = cache;
          node.register(name, this);
        };
    CompletableFuture.runAsync(register, node.client).join();
  }

  void route(List<Partition> partitions) {
    shards = partitions.stream().map(partition -> new Shard(this, terms, partition)).toList();
    unrouted = unrouted.annul();
  }

  /** What the log, the marks and the entry's key call a key, or with null the whole cache. */
  byte[] target(byte @Nullable [] key) {
    return key == null ? name : Names.concat(keyPrefix, key);
  }

  /** The shards that a key belongs to: its own, or with null all of them. */
  List<Shard> shardsOf(byte @Nullable [] key) {
    return key == null ? shards : List.of(shardOf(key));
  }

  private Shard shardOf(byte[] key) {
    List<Shard> all = shards;
    return all.get(all.size() == 1 ? 0 : Math.floorMod(PLACEMENT.hashBytesToLong(key), all.size()));
  }

  @Override
  public Tenure tenure(byte[] key) {
    return shards.isEmpty() ? unrouted : shardOf(key).tenure;
  }

  /** Only reached through a trusted tenure, so the shards are there. */
  @Override
  public void send(List<Step> steps, Runnable done) {
    Shard.Round round = new Shard.Round(steps.size(), done);
    steps.forEach(step -> shardOf(step.key).lane.add(new Shard.Errand(step, round)));
    shards.forEach(shard -> shard.lane.flush());
  }

  @Override
  public CompletableFuture<Receipt> change(List<Change> changes, boolean awaitNodes) {
    if (shards.isEmpty()) {
      return CompletableFuture.supplyAsync(() -> changeUnrouted(changes, awaitNodes), node.client)
          .thenCompose(receipt -> receipt);
    }
    int postings = changes.stream().mapToInt(c -> c.key() == null ? shards.size() : 1).sum();
    Posting.Tally tally = new Posting.Tally(postings, awaitNodes);
    for (Change change : changes) {
      for (Shard shard : shardsOf(change.key())) {
        shard.partition.delivery.lane.add(new Posting(this, change, tally));
      }
    }
    shards.forEach(shard -> shard.partition.delivery.lane.flush());
    return tally.receipt;
  }

  private CompletableFuture<Receipt> changeUnrouted(List<Change> changes, boolean awaitNodes) {
    if (!shards.isEmpty()) {
      return change(changes, awaitNodes);
    }
    for (Change change : changes) {
      node.earlyBacklog.add(this, change);
      apply(0, change.key());
    }
    return CompletableFuture.completedFuture(new Receipt(changes.isEmpty(), false));
  }

  @Override
  public CompletableFuture<List<byte[]>> markedKeys() {
    String prefix = "m" + terms.name() + ":";
    int start = keyPrefix.length + 1;
    List<byte[]> keys = new ArrayList<>();
    CompletableFuture<?> scans =
        shards.isEmpty()
            ? CompletableFuture.failedFuture(RedisFault.outage("Redis has not been reached"))
            : CompletableFuture.completedFuture(null);
    for (Shard shard : shards) {
      scans =
          scans
              .thenComposeAsync(done -> shard.partition.route.stateFields(prefix), node.client)
              .thenAccept(
                  all -> all.forEach(f -> keys.add(Arrays.copyOfRange(f, start, f.length))));
    }
    return scans.thenApply(done -> keys);
  }

  /** Drops a key, or with null all of the cache's keys in a partition. */
  void apply(int partition, byte @Nullable [] key) {
    if (key != null && applied(key)) {
      return;
    }
    if (shards.isEmpty()) {
      unrouted = unrouted.annul();
    } else {
      Shard shard = shards.get(partition);
      shard.tenure = shard.tenure.annul();
    }
    observer.tenureEnded();
  }

  private boolean applied(byte[] key) {
    try {
      observer.changed(key);
      return true;
    } catch (RuntimeException notOurKindOfKey) {
      return false;
    }
  }

  void lapse(int partition) {
    Shard shard = shards.get(partition);
    shard.tenure = shard.tenure.lapse(System.nanoTime());
    observer.tenureEnded();
  }

  void wake(byte @Nullable [] key) {
    if (key != null) {
      observer.woken(key);
    }
  }

  void marksInDoubt() {
    observer.marksInDoubt();
  }
}
