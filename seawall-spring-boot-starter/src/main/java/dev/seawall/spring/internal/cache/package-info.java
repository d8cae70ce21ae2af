/**
 * Spring's cache contract on top of Seawall's caches: the {@code Cache} interface, and the
 * interceptor behind the annotations. An annotated method runs inside the load or the write that it
 * stands for, so however it ends, its load lease, its permit and its marks are given up.
 */
@NullMarked
package dev.seawall.spring.internal.cache;

import org.jspecify.annotations.NullMarked;
