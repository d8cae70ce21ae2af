package dev.seawall.cdc.internal.mapping;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One image of a row.
 *
 * @param columns the {@link ColumnText} by folded name. A column that is SQL's NULL maps to null.
 *     One that the log left out, or that could not be read, is missing.
 */
public record Row(Map<String, @Nullable String> columns) {
  /** Sets a column to the text of a value, or makes it missing if that throws. */
  public <T> void read(String column, @Nullable T value, Function<T, String> text) {
    try {
      columns.put(column, value == null ? null : text.apply(value));
    } catch (RuntimeException unreadable) {
      columns.remove(column);
    }
  }

  /** A row to read an update's new image into, since a log may leave out what did not change. */
  public static Row startingFrom(@Nullable Row old) {
    return new Row(old == null ? new HashMap<>() : new HashMap<>(old.columns));
  }
}
