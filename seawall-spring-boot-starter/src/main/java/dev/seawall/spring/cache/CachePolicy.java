package dev.seawall.spring.cache;

import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an application has said of one cache, beyond the settings that the core holds.
 *
 * @param ttl of a key, as Spring built it, and its value
 * @param loadTimeout the guard's
 * @param hasKey false for the text of a key that the cache's rules cannot judge
 * @param bulkType the class of the values that its bulk loader gives, if it has one
 */
public record CachePolicy(
    BiFunction<Object, Object, Duration> ttl,
    Duration loadTimeout,
    Predicate<String> hasKey,
    @Nullable Class<?> bulkType) {}
