package dev.seawall.demo;

/**
 * A row of the shop's table.
 *
 * @param version rises with each write, so that a read can be told to be stale
 */
public record Product(long id, long version, String description) {}
