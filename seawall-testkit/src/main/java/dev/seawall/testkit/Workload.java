package dev.seawall.testkit;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/** A sequence of keys, of which a fixed, random 5% are written and the others read. */
public final class Workload {
  private static final double WRITE_SHARE = 0.05;

  private final long[] keys;
  private final BitSet writes = new BitSet();

  /** Takes the first {@code maxOperations} of {@code accesses}. */
  public Workload(long[] accesses, int maxOperations) {
    keys = Arrays.copyOf(accesses, Math.min(accesses.length, maxOperations));
    Random random = new Random(1);
    for (int i = 0; i < keys.length; i++) {
      writes.set(i, random.nextDouble() < WRITE_SHARE);
    }
  }

  /** The same on every call: keys from 1 to {@code keyCount}, with the exponent 1. */
  public static Workload zipf(int operations, int keyCount) {
    int[] ranks = new ZipfDistribution(new Well19937c(1), keyCount, 1.0).sample(operations);
    return new Workload(Arrays.stream(ranks).asLongStream().toArray(), operations);
  }

  /** The key of each operation. Not a copy. */
  public long[] keys() {
    return keys;
  }

  public boolean isWrite(int operation) {
    return writes.get(operation);
  }

  public int reads() {
    return keys.length - writes.cardinality();
  }

  @Override
  public String toString() {
    return "%,d reads and %,d writes of %,d keys"
        .formatted(reads(), writes.cardinality(), Arrays.stream(keys).distinct().count());
  }
}
