/**
 * Judges what the nodes recorded. Invariant: a breach is excused only by a stated condition of its
 * promise, and every excuse is counted.
 */
@NullMarked
package dev.seawall.chaos.check;

import org.jspecify.annotations.NullMarked;
