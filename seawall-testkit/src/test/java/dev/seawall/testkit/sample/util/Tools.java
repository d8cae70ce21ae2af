package dev.seawall.testkit.sample.util;

/** In a package that says nothing of what it owns. */
public final class Tools {}
