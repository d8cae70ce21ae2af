/**
 * Owns the figures that take more than a counter: hot keys and recent times. Recording takes no
 * lock and allocates nothing, and memory is bounded whatever the traffic.
 */
@NullMarked
package dev.seawall.internal.stats;

import org.jspecify.annotations.NullMarked;
