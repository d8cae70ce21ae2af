package dev.seawall.bench.trial;

import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.KeyShape;
import dev.seawall.bench.contender.ValueShape;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** An instant database whose rows are the keys from 0 up. It counts the keys asked of it. */
public final class MemoryDatabase implements Database {
  /** Every row's version until it is written. */
  public static final long FIRST_VERSION = 1;

  private final long rows;
  private final KeyShape keys;
  private final ValueShape values;
  private final ValueShape.Maker maker;
  private final Map<Long, Long> versions = new ConcurrentHashMap<>();
  private final LongAdder foundLoads = new LongAdder();
  private final LongAdder absentLoads = new LongAdder();
  private volatile Runnable afterRead = () -> {};

  public MemoryDatabase(long rows) {
    this(rows, KeyShape.LONG, ValueShape.USUAL);
  }

  public MemoryDatabase(long rows, KeyShape keys, ValueShape values) {
    this.rows = rows;
    this.keys = keys;
    this.values = values;
    maker = values.maker();
  }

  /** Runs {@code hook} in each load, after it has read its row and before it returns. */
  public void afterRead(Runnable hook) {
    afterRead = hook;
  }

  /** Commits a new version of the row, and returns it. */
  public long write(long key) {
    return FIRST_VERSION + versions.merge(key, 1L, Long::sum);
  }

  public long loads() {
    return foundLoads.sum() + absentLoads.sum();
  }

  /** Loads of rows that exist. */
  public long foundLoads() {
    return foundLoads.sum();
  }

  @Override
  public KeyShape keys() {
    return keys;
  }

  @Override
  public ValueShape values() {
    return values;
  }

  @Override
  public @Nullable Item find(Object key) {
    long id = keys.id(key);
    if (id >= rows) {
      absentLoads.increment();
      return null;
    }
    foundLoads.increment();
    long version = FIRST_VERSION + versions.getOrDefault(id, 0L);
    afterRead.run();
    return maker.make(id, version);
  }

  @Override
  public Map<Object, Item> findAll(Set<?> wanted) {
    Map<Object, Item> found = new HashMap<>();
    wanted.forEach(key -> found.compute(key, (k, none) -> find(k)));
    return found;
  }

  @Override
  public void forEachKey(Consumer<? super Long> sink) {
    LongStream.range(0, rows).forEach(sink::accept);
  }
}
