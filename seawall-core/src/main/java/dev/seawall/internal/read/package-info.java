/**
 * The read path: key rule, local tier, filter, flight, Redis, guard, loader. Invariant: a value is
 * shared or stored only if no change to its key can have been confirmed since before it was
 * fetched.
 */
@NullMarked
package dev.seawall.internal.read;

import org.jspecify.annotations.NullMarked;
