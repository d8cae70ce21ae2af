package dev.seawall.demo;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/** A sequence of keys, of which a fixed, random 5% are written and the others read. */
final class Workload {
  /** What fits well under a minute on two cores. A longer trace is cut to this. */
  static final int MAX_OPERATIONS = 200_000;

  private static final int ZIPF_KEYS = 20_000;
  private static final double WRITE_SHARE = 0.05;

  private final long[] keys;
  private final BitSet writes = new BitSet();

  Workload(long[] accesses) {
    keys = Arrays.copyOf(accesses, Math.min(accesses.length, MAX_OPERATIONS));
    Random random = new Random(1);
    for (int i = 0; i < keys.length; i++) {
      writes.set(i, random.nextDouble() < WRITE_SHARE);
    }
  }

  static Workload zipf(int operations) {
    int[] ranks = new ZipfDistribution(new Well19937c(1), ZIPF_KEYS, 1.0).sample(operations);
    return new Workload(Arrays.stream(ranks).asLongStream().toArray());
  }

  long[] keys() {
    return keys;
  }

  boolean isWrite(int operation) {
    return writes.get(operation);
  }

  int reads() {
    return keys.length - writes.cardinality();
  }

  @Override
  public String toString() {
    return "%,d reads and %,d writes of %,d keys"
        .formatted(reads(), writes.cardinality(), Arrays.stream(keys).distinct().count());
  }
}
