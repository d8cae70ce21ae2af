package dev.seawall.bench.trial;

import static java.util.stream.Collectors.toSet;

import dev.seawall.bench.contender.Contender;
import java.time.Duration;
import java.util.Set;
import java.util.stream.LongStream;

/** The keys that rows read, the same for every contender. */
public final class Keys {
  private static final int FILL_BATCH = 500;
  private static final int FILL_THREADS = 2;
  private static final Duration SETTLING_TIME = Duration.ofMillis(200);

  private Keys() {}

  public static Set<Long> range(long first, long count) {
    return LongStream.range(first, first + count).boxed().collect(toSet());
  }

  /** The key of operation {@code i}: evenly spread below {@code count}, in no useful order. */
  public static long scattered(long i, int count) {
    long mixed = i * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return ((mixed >>> 32) * count) >>> 32;
  }

  /** Caches {@code count} keys from {@code first} on {@code node}. */
  public static void fill(Contender node, long first, int count) {
    Crowd.forEach(
        FILL_THREADS,
        (count + FILL_BATCH - 1) / FILL_BATCH,
        batch -> {
          long done = batch * FILL_BATCH;
          node.fill(range(first + done, Math.min(FILL_BATCH, count - done)));
        });
    settle();
  }

  /** Lets writes and messages land, for the peers that give no way to wait for them. */
  public static void settle() {
    Crowd.pause(SETTLING_TIME);
  }
}
