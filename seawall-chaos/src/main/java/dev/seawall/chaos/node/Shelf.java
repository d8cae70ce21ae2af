package dev.seawall.chaos.node;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** A second cache, never written and slow to load, on which loads are counted. */
final class Shelf {
  private static final int LOAD_MILLIS = 20;

  private final Cache<Long, Long> cache;
  private final Meter meter;

  Shelf(Seawall seawall, Table table, Meter meter) {
    this.meter = meter;
    cache =
        seawall
            .cache("shelf", Long.class, Long.class)
            .build(
                key ->
                    meter.load(
                        () -> {
                          Pause.millis(LOAD_MILLIS);
                          return key + table.find(List.of(-key)).size();
                        }));
  }

  long directLoads() {
    return cache.stats().directLoads();
  }

  /** Reads a range of keys all at once, each of them several times, and returns the loads. */
  long read(long first, int keys, int times) {
    long before = cache.stats().loads();
    meter.call(
        "a burst of reads",
        () ->
            CompletableFuture.allOf(
                    LongStream.range(0, (long) keys * times)
                        .mapToObj(i -> cache.getAsync(first + i % keys))
                        .toArray(CompletableFuture<?>[]::new))
                .join());
    return cache.stats().loads() - before;
  }
}
