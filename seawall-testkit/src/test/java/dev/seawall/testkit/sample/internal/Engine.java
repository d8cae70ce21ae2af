package dev.seawall.testkit.sample.internal;

/** In a package that is not marked for nullness. */
public final class Engine {}
