/**
 * Seawall's public API. {@link dev.seawall.Seawall#builder()} is the way in, and {@link
 * dev.seawall.Cache} is what an application calls. Everything under {@code dev.seawall.internal}
 * may change in any release.
 */
@NullMarked
package dev.seawall;

import org.jspecify.annotations.NullMarked;
