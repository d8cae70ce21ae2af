package dev.seawall.bench.trial;

import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.KeyShape;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keys that are made beforehand, so that no read pays for that, in a shuffled order. Threads that
 * go round it never ask for one key at the same time, which a cache could merge into one read.
 */
public final class KeyRing {
  private final long[] ids;
  private final Object[] keys;

  public KeyRing(KeyShape shape, long firstId, int count) {
    Long[] order = LongStream.range(firstId, firstId + count).boxed().toArray(Long[]::new);
    Collections.shuffle(Arrays.asList(order), new Random(1));
    ids = Arrays.stream(order).mapToLong(id -> id).toArray();
    keys = Arrays.stream(ids).mapToObj(shape::key).toArray();
  }

  public int size() {
    return keys.length;
  }

  /** The place of operation {@code i}. */
  public int place(long i) {
    return (int) (i % keys.length);
  }

  public Object key(int place) {
    return keys[place];
  }

  public long id(int place) {
    return ids[place];
  }

  /** Returns {@code value} if it is the row {@code id}, and fails the row otherwise. */
  public static Item verified(@Nullable Object value, long id) {
    if (value instanceof Item item && item.id() == id) {
      return item;
    }
    throw new IllegalStateException("Not a valid measurement: key " + id + " got a wrong value");
  }
}
