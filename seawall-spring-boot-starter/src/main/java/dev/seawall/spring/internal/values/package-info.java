/**
 * Owns how the keys that Spring builds and the results of cached methods become text and bytes.
 *
 * <p>Neither depends on the JVM that wrote them. No entry makes a node look up a class by name, and
 * nothing here makes Hibernate load anything.
 */
@NullMarked
package dev.seawall.spring.internal.values;

import org.jspecify.annotations.NullMarked;
