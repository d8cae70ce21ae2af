package dev.seawall.internal.filter;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter over well-mixed 64-bit hashes, with under 0.1% false positives. Thread-safe.
 *
 * <p>It is built as one segment of 2.9 bytes a key, with room for a quarter more. Past that it adds
 * segments, each as large as all before it. Their false positives add up, so the first may use half
 * of the 0.1% and the others are kept much sparser.
 */
public final class BloomFilter {
  private static final int BUILT_KEYS_PER_BLOCK = 22;
  private static final int CROWDED_KEYS_PER_BLOCK = 26;
  private static final int FULL_KEYS_PER_BLOCK = 28;
  private static final int ADDED_KEYS_PER_BLOCK = 18;
  private static final long MIN_BUILT_KEYS = 1_024;
  private static final long MIN_ADDED_KEYS = 65_536;

  private final Segment first;
  private volatile Segment[] added = {};

  private BloomFilter(Segment first) {
    this.first = first;
  }

  /** Starts a filter whose number of keys is not yet known. */
  public static Builder builder() {
    return new Builder();
  }

  /** False only if the hash was never added. Takes no lock and allocates nothing. */
  public boolean mightContain(long hash) {
    if (first.mightContain(hash)) {
      return true;
    }
    for (Segment segment : added) {
      if (segment.mightContain(hash)) {
        return true;
      }
    }
    return false;
  }

  /** Adds a hash, for every thread that synchronises with this one afterwards. */
  public synchronized void add(long hash) {
    if (!mightContain(hash)) {
      segmentWithRoom().add(hash);
    }
  }

  /** About how many distinct hashes it holds. */
  public synchronized long keys() {
    return first.keys() + Arrays.stream(added).mapToLong(Segment::keys).sum();
  }

  /** The heap that its bits take. */
  public long bytes() {
    return first.bytes() + Arrays.stream(added).mapToLong(Segment::bytes).sum();
  }

  /** Whether it has grown so much that a rebuild would make it smaller, faster or more exact. */
  public synchronized boolean crowded() {
    return first.holds(CROWDED_KEYS_PER_BLOCK);
  }

  private Segment segmentWithRoom() {
    if (!first.holds(FULL_KEYS_PER_BLOCK)) {
      return first;
    }
    Segment[] segments = added;
    if (segments.length == 0 || segments[segments.length - 1].holds(ADDED_KEYS_PER_BLOCK)) {
      segments = Arrays.copyOf(segments, segments.length + 1);
      segments[segments.length - 1] =
          new Segment(Math.max(MIN_ADDED_KEYS, keys()), ADDED_KEYS_PER_BLOCK);
      added = segments;
    }
    return segments[segments.length - 1];
  }

  /** Collects hashes from any number of threads, and builds one filter. */
  public static final class Builder {
    private HashBuffer buffer = new HashBuffer();
    private long count;
    private boolean begun;
    private @Nullable BloomFilter built;

    private Builder() {}

    /** Adds a hash. One that comes during or after {@link #build} still reaches the filter. */
    public synchronized void add(long hash) {
      count++;
      if (built == null) {
        buffer.add(hash);
      } else {
        built.add(hash);
      }
    }

    /** How many hashes were added, repeats included. */
    public synchronized long count() {
      return count;
    }

    /** Builds the filter, once. Other threads' calls of {@link #add} do not wait for it. */
    public BloomFilter build() {
      HashBuffer hashes;
      long keys;
      synchronized (this) {
        if (begun) {
          throw new IllegalStateException("A builder builds one filter; start a new builder");
        }
        begun = true;
        hashes = takeBuffer();
        keys = count;
      }
      Segment segment = new Segment(Math.max(MIN_BUILT_KEYS, keys), BUILT_KEYS_PER_BLOCK);
      hashes.forEach(segment::add);
      BloomFilter filter = new BloomFilter(segment);
      synchronized (this) {
        takeBuffer().forEach(filter::add);
        built = filter;
      }
      return filter;
    }

    private HashBuffer takeBuffer() {
      HashBuffer taken = buffer;
      buffer = new HashBuffer();
      return taken;
    }
  }
}
