/**
 * The command line, the worker JVMs and the tables. Each contender has a JVM and a Redis of its
 * own, and while one is timed the others are idle.
 */
@NullMarked
package dev.seawall.bench;

import org.jspecify.annotations.NullMarked;
