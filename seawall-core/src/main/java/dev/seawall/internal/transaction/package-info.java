/**
 * Reads and writes inside a caller's database transaction. Invariant: what a transaction reads is
 * stored only if it is committed and its key has not changed since the transaction began, and what
 * it writes is marked before the commit and invalidated after it, however it ends.
 */
@NullMarked
package dev.seawall.internal.transaction;

import org.jspecify.annotations.NullMarked;
