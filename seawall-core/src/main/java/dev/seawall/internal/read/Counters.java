package dev.seawall.internal.read;

import dev.seawall.CacheStats;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** The counts behind {@link CacheStats}, which says what each means. */
final class Counters {
  final LongAdder localHits = new LongAdder();
  final LongAdder redisHits = new LongAdder();
  final LongAdder sharedReads = new LongAdder();
  final LongAdder loads = new LongAdder();
  final LongAdder queries = new LongAdder();
  final LongAdder mergedLoads = new LongAdder();
  final LongAdder directLoads = new LongAdder();
  final LongAdder refreshes = new LongAdder();
  final LongAdder failedLoads = new LongAdder();
  final LongAdder refusals = new LongAdder();
  final LongAdder staleAnswers = new LongAdder();
  final LongAdder fallbackAnswers = new LongAdder();
  final LongAdder invalidKeys = new LongAdder();
  final LongAdder filterRejections = new LongAdder();

  /** Reads that the local tier and the filter could not answer. */
  final LongAdder slowReads = new LongAdder();

  /** Every read that hot keys are sampled from. */
  long reads() {
    return localHits.sum() + filterRejections.sum() + slowReads.sum();
  }

  CacheStats snapshot(
      long uncachedValues,
      long localEntries,
      CacheStats.Writes writes,
      CacheStats.Filter filter,
      CacheStats.Audit audit,
      List<CacheStats.HotKey> hotKeys) {
    return new CacheStats(
        localHits.sum(),
        redisHits.sum(),
        sharedReads.sum(),
        loads.sum(),
        queries.sum(),
        mergedLoads.sum(),
        directLoads.sum(),
        refreshes.sum(),
        failedLoads.sum(),
        refusals.sum(),
        staleAnswers.sum(),
        fallbackAnswers.sum(),
        invalidKeys.sum(),
        filterRejections.sum(),
        uncachedValues,
        localEntries,
        writes,
        filter,
        audit,
        hotKeys);
  }
}
