package dev.seawall.chaos.node;

/** A cached value. It holds its key, so that an answer for another key is noticed. */
public record Row(long key, long version) {}
