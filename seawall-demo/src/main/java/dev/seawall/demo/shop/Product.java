package dev.seawall.demo.shop;

/**
 * A row of the shop's table.
 *
 * @param sold how many have been bought so far
 */
public record Product(long id, String name, long sold) {}
