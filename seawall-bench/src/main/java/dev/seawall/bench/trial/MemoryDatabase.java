package dev.seawall.bench.trial;

import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.MutableProduct;
import dev.seawall.bench.contender.Product;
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
  private final Class<? extends Item> valueType;
  private final Map<Long, Long> versions = new ConcurrentHashMap<>();
  private final LongAdder foundLoads = new LongAdder();
  private final LongAdder absentLoads = new LongAdder();
  private volatile Runnable afterRead = () -> {};

  public MemoryDatabase(long rows) {
    this(rows, Product.class);
  }

  public MemoryDatabase(long rows, Class<? extends Item> valueType) {
    this.rows = rows;
    this.valueType = valueType;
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
  public Class<? extends Item> valueType() {
    return valueType;
  }

  @Override
  public @Nullable Item find(Long key) {
    if (key >= rows) {
      absentLoads.increment();
      return null;
    }
    foundLoads.increment();
    long version = FIRST_VERSION + versions.getOrDefault(key, 0L);
    afterRead.run();
    return valueType == Product.class ? Product.of(key, version) : MutableProduct.of(key, version);
  }

  @Override
  public Map<Long, Item> findAll(Set<Long> keys) {
    Map<Long, Item> found = new HashMap<>();
    keys.forEach(key -> found.compute(key, (k, none) -> find(k)));
    return found;
  }

  @Override
  public void forEachKey(Consumer<Long> sink) {
    LongStream.range(0, rows).forEach(sink::accept);
  }
}
