/** One peer in its best documented configuration. It shares a JVM with no other peer. */
@NullMarked
package dev.seawall.bench.spring;

import org.jspecify.annotations.NullMarked;
