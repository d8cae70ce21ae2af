/**
 * Owns the Bloom filter over a cache's known keys. A hash that was added is never reported absent.
 */
@NullMarked
package dev.seawall.internal.filter;

import org.jspecify.annotations.NullMarked;
