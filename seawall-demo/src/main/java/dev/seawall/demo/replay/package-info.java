/**
 * One workload through Seawall's typed API and through hand-written cache-aside, as fast as it
 * goes. Both sides get the same operations, threads and warm-up, start cold, and are judged by the
 * same stale-read check.
 */
@NullMarked
package dev.seawall.demo.replay;

import org.jspecify.annotations.NullMarked;
