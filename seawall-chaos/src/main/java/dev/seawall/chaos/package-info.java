/**
 * The command behind {@code scripts/chaos}. Invariant: a run passes only if it found no violation
 * and the cache was really in use.
 */
@NullMarked
package dev.seawall.chaos;

import org.jspecify.annotations.NullMarked;
