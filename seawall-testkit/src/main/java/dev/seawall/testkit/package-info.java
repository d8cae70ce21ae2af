/**
 * Real servers, separate JVMs, a fault proxy and a history checker for Seawall's tests.
 *
 * <p>Everything listens on loopback, every wait is bounded, and no process outlives the JVM's exit.
 * Nothing here depends on Seawall, so the kit cannot share a mistake with the code it judges.
 */
@NullMarked
package dev.seawall.testkit;

import org.jspecify.annotations.NullMarked;
