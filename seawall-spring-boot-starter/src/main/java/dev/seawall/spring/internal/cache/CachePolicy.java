package dev.seawall.spring.internal.cache;

import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an application has said of one cache, beyond the settings that the core holds.
 *
 * @param ttl of a key, as Spring built it, and its value
 * @param loadTimeout the guard's
 * @param prefix what sets this caller's keys apart, such as a tenant; usually empty
 * @param normalize the one spelling of a key's text; null if the cache's rules cannot judge it
 * @param bulkType the class of the values that its bulk loader gives, if it has one
 */
public record CachePolicy(
    BiFunction<Object, Object, Duration> ttl,
    Duration loadTimeout,
    Supplier<String> prefix,
    Function<String, @Nullable String> normalize,
    @Nullable Class<?> bulkType) {}
