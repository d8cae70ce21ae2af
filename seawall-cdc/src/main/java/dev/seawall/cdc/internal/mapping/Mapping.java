package dev.seawall.cdc.internal.mapping;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One cache's dependence on one table.
 *
 * @param table as the user typed it
 * @param target the cache
 * @param columns folded names; none if any change clears the cache
 * @param keysOf makes the keys from the texts of those columns
 */
public record Mapping(
    String table,
    Target target,
    List<String> columns,
    Function<List<@Nullable String>, ? extends Collection<?>> keysOf) {

  /** The same on every node that declares this mapping. */
  public String id() {
    return Names.digest(Names.fold(table) + "/" + target.name() + "/" + columns);
  }

  /**
   * Gives {@code keys} the old and the new keys of a changed row.
   *
   * @return false if the cache must be cleared instead
   */
  public boolean trace(
      @Nullable Row before, @Nullable Row after, Collection<Object> keys, Warnings warnings) {
    if (columns.isEmpty() || (before == null && after == null)) {
      return false;
    }
    try {
      if (addKeys(before, keys) && addKeys(after, keys)) {
        return true;
      }
      warnings.cleared(target, "a changed row of " + table + " came without readable " + columns);
    } catch (RuntimeException e) {
      // Its message may quote the column's value.
      warnings.cleared(
          target, columns + " of " + table + " made no key (" + e.getClass().getSimpleName() + ")");
    }
    return false;
  }

  private boolean addKeys(@Nullable Row row, Collection<Object> keys) {
    if (row == null) {
      return true;
    }
    List<@Nullable String> texts = new ArrayList<>(columns.size());
    for (String column : columns) {
      if (!row.columns().containsKey(column)) {
        return false;
      }
      texts.add(row.columns().get(column));
    }
    for (Object key : keysOf.apply(texts)) {
      if (!keys.contains(requireNonNull(key))) {
        keys.add(key);
      }
    }
    return true;
  }
}
