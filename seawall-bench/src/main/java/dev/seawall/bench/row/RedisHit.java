package dev.seawall.bench.row;

import static dev.seawall.bench.trial.KeyRing.verified;
import static dev.seawall.bench.trial.Trial.check;
import static java.util.stream.Collectors.toSet;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.trial.Crowd;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.KeyRing;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Stock;
import dev.seawall.bench.trial.Throughput;
import dev.seawall.bench.trial.Trial;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Reads keys that are all in Redis: singly, in bulk or without blocking. */
final class RedisHit {
  private static final int BULK = 100;
  private static final int IN_FLIGHT = 50;
  private static final String SENT = "total_net_output_bytes";

  private record Batch(Set<Object> keys, long idSum) {}

  private final Stage stage;
  private final Stock stock;
  private final Contender node;
  private final KeyRing keys;

  RedisHit(Stage stage) {
    this.stage = stage;
    stock = stage.stock();
    node = stock.remoteNode(stage);
    keys = stock.keys();
  }

  static Trial single(Stage stage) {
    RedisHit hits = new RedisHit(stage);
    return hits.rates(1, 1, hits::read, 1, 16, 64);
  }

  static Trial bulk(Stage stage) {
    RedisHit hits = new RedisHit(stage);
    List<Batch> batches =
        IntStream.range(0, hits.keys.size() / BULK).mapToObj(hits::batch).toList();
    return hits.rates(1, BULK, i -> hits.read(batches.get((int) (i % batches.size()))), 1);
  }

  static Trial async(Stage stage) {
    RedisHit hits = new RedisHit(stage);
    return hits.rates(IN_FLIGHT, IN_FLIGHT, hits::readAsync, 1);
  }

  private Trial rates(int callsEach, int readsEach, LongConsumer operation, Integer... crowds) {
    Throughput throughput = new Throughput(stage);
    return () ->
        throughput.threads(crowds).stream()
            .map(
                threads -> {
                  Crowd.Work work =
                      fromRedis(() -> throughput.measure(threads, operation), readsEach);
                  return Figure.rate(
                      "calls",
                      threads,
                      new Crowd.Work(work.operations() * callsEach, work.nanos()));
                })
            .toList();
  }

  /** Fails the row unless the values came from Redis, and none from a loader or a local tier. */
  Crowd.Work fromRedis(Supplier<Crowd.Work> reads, int readsEach) {
    long first = stage.redisInfo(SENT);
    long before = stage.redisInfo(SENT);
    Crowd.Work work = stock.withoutLoads(reads);
    long infoBytes = before - first;
    long sent = stage.redisInfo(SENT) - before - infoBytes;
    long count = work.operations() * readsEach;
    // A codec that shortens numbers leaves little more than half of a small value.
    check(sent > count * stock.valueBytes() / 2, "Redis sent %d bytes for %d reads", sent, count);
    return work;
  }

  void read(long i) {
    int place = keys.place(i);
    verified(node.get(keys.key(place)), keys.id(place));
  }

  private Batch batch(int number) {
    int first = number * BULK;
    return new Batch(
        IntStream.range(first, first + BULK).mapToObj(keys::key).collect(toSet()),
        IntStream.range(first, first + BULK).mapToLong(keys::id).sum());
  }

  private void read(Batch batch) {
    int count = 0;
    long idSum = 0;
    for (Item item : node.getAll(batch.keys())) {
      count++;
      idSum += item.id();
    }
    check(count == BULK && idSum == batch.idSum(), "a bulk read got wrong values");
  }

  private void readAsync(long i) {
    int first = keys.place(i * IN_FLIGHT);
    CompletableFuture<?>[] values = new CompletableFuture<?>[IN_FLIGHT];
    for (int n = 0; n < IN_FLIGHT; n++) {
      values[n] = node.getAsync(keys.key(first + n));
    }
    for (int n = 0; n < IN_FLIGHT; n++) {
      verified(values[n].join(), keys.id(first + n));
    }
  }
}
