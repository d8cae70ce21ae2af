package dev.seawall.cdc.internal.binlog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The raw cells of a changed row, by folded name. A column that the log left out is missing.
 *
 * @param before null for an insert
 * @param after null for a delete
 */
record RowChange(
    @Nullable Map<String, @Nullable Object> before,
    @Nullable Map<String, @Nullable Object> after) {}
