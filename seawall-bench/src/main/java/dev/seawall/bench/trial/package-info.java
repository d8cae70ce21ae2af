/**
 * What rows are made of: a stage with Redis and nodes, a counting database, threads and figures.
 * Nothing here knows which contender it serves.
 */
@NullMarked
package dev.seawall.bench.trial;

import org.jspecify.annotations.NullMarked;
