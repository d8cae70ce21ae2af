/** One {@code @Cacheable} service in one Spring, over Seawall and over Caffeine. */
@NullMarked
package dev.seawall.bench.cacheable;

import org.jspecify.annotations.NullMarked;
