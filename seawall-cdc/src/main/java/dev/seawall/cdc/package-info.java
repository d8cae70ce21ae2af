/**
 * Invalidates caches from the database's own log, so that writes by plain SQL or by other programs
 * are seen too. {@link dev.seawall.cdc.Mappings} says which rows stand behind which keys, and
 * {@link dev.seawall.cdc.ChangeFeed} reads the log. A change that cannot be traced to its keys
 * clears the cache.
 */
@NullMarked
package dev.seawall.cdc;

import org.jspecify.annotations.NullMarked;
