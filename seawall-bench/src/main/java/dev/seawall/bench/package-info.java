/**
 * The command line and the worker JVMs. Each library has a JVM, and each contender a Redis, of its
 * own, and while one is timed the others are idle.
 */
@NullMarked
package dev.seawall.bench;

import org.jspecify.annotations.NullMarked;
