package dev.seawall.bench.contender;

import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a contender loads from. Each call is one query. */
public interface Database {
  /** The class of every value. */
  Class<? extends Item> valueType();

  @Nullable Item find(Long key);

  /** Absent keys are left out. */
  Map<Long, Item> findAll(Set<Long> keys);

  void forEachKey(Consumer<Long> sink);
}
