package dev.seawall.bench.trial;

import static java.util.stream.Collectors.toSet;

import dev.seawall.bench.contender.Contender;
import dev.seawall.bench.contender.KeyShape;
import java.time.Duration;
import java.util.stream.LongStream;

/** The keys that rows read, the same for every contender. */
public final class Keys {
  private static final int FILL_BATCH = 500;
  private static final int FILL_THREADS = 2;
  private static final Duration SETTLING_TIME = Duration.ofMillis(200);

  private Keys() {}

  /** The key of operation {@code i}: evenly spread below {@code count}, in no useful order. */
  public static long scattered(long i, int count) {
    long mixed = i * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return ((mixed >>> 32) * count) >>> 32;
  }

  /** Caches {@code count} keys from {@code first} on {@code node}, and lets that settle. */
  public static void fill(Contender node, long first, int count) {
    fill(node, KeyShape.LONG, first, count);
    settle();
  }

  /** Caches the keys of {@code count} rows from {@code first} on {@code node}. */
  public static void fill(Contender node, KeyShape shape, long first, int count) {
    // Small caches may have large values.
    int size = Math.max(1, Math.min(FILL_BATCH, count / 10));
    Crowd.forEach(
        FILL_THREADS,
        (count + size - 1) / size,
        batch ->
            node.fill(
                LongStream.range(batch * size, Math.min(count, (batch + 1) * size))
                    .mapToObj(i -> shape.key(first + i))
                    .collect(toSet())));
  }

  /** Lets writes and messages land, for the peers that give no way to wait for them. */
  public static void settle() {
    Crowd.pause(SETTLING_TIME);
  }
}
