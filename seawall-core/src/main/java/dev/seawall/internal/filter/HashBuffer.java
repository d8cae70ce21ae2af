package dev.seawall.internal.filter;

import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Keeps hashes until their number is known, in about five bytes each. The top bits of a hash choose
 * a bucket, which stores only the next 32. A bucket also maps to one small stretch of a segment, so
 * filling a segment from here stays in the processor's cache however large it is. Not thread-safe.
 */
final class HashBuffer {
  private static final int BUCKET_BITS = Segment.HASH_BITS - Integer.SIZE;
  private static final int UNUSED_BITS = Long.SIZE - Segment.HASH_BITS;

  private final int[][] buckets = new int[1 << BUCKET_BITS][];
  private final int[] sizes = new int[1 << BUCKET_BITS];

  HashBuffer() {
    Arrays.fill(buckets, new int[0]);
  }

  void add(long hash) {
    int bucket = (int) (hash >>> (Long.SIZE - BUCKET_BITS));
    int size = sizes[bucket];
    if (size == buckets[bucket].length) {
      buckets[bucket] = Arrays.copyOf(buckets[bucket], size + size / 4 + 4);
    }
    buckets[bucket][size] = (int) (hash >>> UNUSED_BITS);
    sizes[bucket]++;
  }

  /** Gives each hash with its unused bits zero. */
  void forEach(LongConsumer sink) {
    for (int bucket = 0; bucket < buckets.length; bucket++) {
      long top = (long) bucket << Integer.SIZE;
      for (int i = 0; i < sizes[bucket]; i++) {
        sink.accept((top | Integer.toUnsignedLong(buckets[bucket][i])) << UNUSED_BITS);
      }
    }
  }
}
