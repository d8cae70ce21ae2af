/**
 * The demo: one workload through Seawall and through hand-written cache-aside. Both sides get the
 * same operations, threads and warm-up, start cold, and are judged by the same stale-read check.
 */
@NullMarked
package dev.seawall.demo;

import org.jspecify.annotations.NullMarked;
