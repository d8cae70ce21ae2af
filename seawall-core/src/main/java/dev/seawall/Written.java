package dev.seawall;

import org.jspecify.annotations.Nullable;

/**
 * The outcome of a write that returns something.
 *
 * @param result what the write returned
 * @param confirmation how far its invalidation had got
 */
public record Written<R extends @Nullable Object>(R result, Confirmation confirmation) {}
