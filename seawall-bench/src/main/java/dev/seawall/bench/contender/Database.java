package dev.seawall.bench.contender;

import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a contender loads from. Each call is one query. */
public interface Database {
  default KeyShape keys() {
    return KeyShape.LONG;
  }

  default ValueShape values() {
    return ValueShape.USUAL;
  }

  @Nullable Item find(Object key);

  /** Absent keys are left out. */
  Map<Object, Item> findAll(Set<?> keys);

  void forEachKey(Consumer<? super Long> sink);
}
