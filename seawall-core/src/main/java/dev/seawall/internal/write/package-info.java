/**
 * The write path: mark, write, release. Invariant: a call reports CONFIRMED only when no node can
 * serve an older value.
 */
@NullMarked
package dev.seawall.internal.write;

import org.jspecify.annotations.NullMarked;
