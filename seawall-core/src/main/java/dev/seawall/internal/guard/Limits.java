package dev.seawall.internal.guard;

import java.time.Duration;

/**
 * A guard's settings, which its builder has checked and describes.
 *
 * @param maxLoadsPerSecond positive infinity when the rate is not limited
 */
public record Limits(
    int maxConcurrentLoads,
    double maxLoadsPerSecond,
    boolean acrossFleet,
    Duration maxWait,
    int maxWaitingLoads,
    Duration loadTimeout) {}
