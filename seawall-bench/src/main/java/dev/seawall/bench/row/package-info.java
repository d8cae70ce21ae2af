/**
 * The workloads, listed in {@link dev.seawall.bench.row.Row}. Each fails rather than report a
 * figure for something other than what it claims to measure.
 */
@NullMarked
package dev.seawall.bench.row;

import org.jspecify.annotations.NullMarked;
