package dev.seawall.internal.filter;

/**
 * A blocked Bloom filter of fixed size. A hash picks one block of eight words, which is a cache
 * line, and one bit in each word. False positives depend only on the keys per block: about 0.003%
 * at 18, 0.012% at 22, 0.05% at 28 and 0.1% at 32.
 *
 * <p>Writers must exclude each other. Readers need not, since bits are only ever set.
 */
final class Segment {
  /** Only the top bits of a hash are used, so that a builder need not keep the rest. */
  static final int HASH_BITS = 42;

  private static final int BLOCK_WORDS = 8;

  /** A large array starts on a cache line under G1; this fills the line after its header. */
  private static final int PADDING_WORDS = 6;

  private final long[] words;
  private final long blocks;
  private long keys;

  Segment(long expectedKeys, int keysPerBlock) {
    blocks = (expectedKeys + keysPerBlock - 1) / keysPerBlock;
    words = new long[Math.toIntExact(PADDING_WORDS + blocks * BLOCK_WORDS)];
  }

  boolean mightContain(long hash) {
    int block = block(hash);
    long bits = bits(hash);
    // No early exit: for an absent key, which word lacks its bit is a branch nobody can predict.
    long found = 1;
    for (int i = 0; i < BLOCK_WORDS; i++) {
      found &= words[block + i] >>> (bits >>> (6 * i));
    }
    return found != 0;
  }

  void add(long hash) {
    if (mightContain(hash)) {
      return;
    }
    int block = block(hash);
    long bits = bits(hash);
    for (int i = 0; i < BLOCK_WORDS; i++) {
      words[block + i] |= 1L << (bits >>> (6 * i));
    }
    keys++;
  }

  long keys() {
    return keys;
  }

  long bytes() {
    return (long) words.length * Long.BYTES;
  }

  boolean holds(int keysPerBlock) {
    return keys >= blocks * keysPerBlock;
  }

  private int block(long hash) {
    return PADDING_WORDS + (int) (((hash >>> 32) * blocks) >>> 32) * BLOCK_WORDS;
  }

  /** Eight positions of six bits. Keys of one block share their top bits, so these are spread. */
  private static long bits(long hash) {
    long spread = (hash >>> (Long.SIZE - HASH_BITS)) * 0x9E3779B97F4A7C15L;
    return ((spread ^ (spread >>> 32)) * 0xD6E8FEB86659FD93L) >>> 16;
  }
}
