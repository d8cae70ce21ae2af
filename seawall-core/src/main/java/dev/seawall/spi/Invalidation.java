package dev.seawall.spi;

import org.jspecify.annotations.Nullable;

/**
 * An invalidation in a form that can be kept, and delivered by any node of the namespace.
 *
 * @param cache the cache's name
 * @param key the key's encoding, which is text of at most 4 KiB in UTF-8; null for the whole cache
 * @param replicaLagMillis how long the key is to stay uncached after the delivery
 */
public record Invalidation(String cache, @Nullable String key, long replicaLagMillis) {}
