package dev.seawall.internal.write;

/** A cache's settings for writes, which its builder has checked and describes. */
public record WriteOptions(
    String name,
    String escapedName,
    long replicaLagMillis,
    boolean awaitNodes,
    boolean refuseUnconfirmed) {}
