package dev.seawall.cdc.internal.relay;

/**
 * The latest heartbeat that was delivered.
 *
 * @param writtenAt when it was written, on this node's {@link System#nanoTime}
 * @param tookNanos how long it then took until all changes before it were confirmed
 */
record Freshness(long writtenAt, long tookNanos) {}
