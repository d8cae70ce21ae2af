/**
 * Owns the bytes of keys and values, and the copies that keep callers apart.
 *
 * <p>Two keys have the same encoding exactly when they name the same entry, on every JVM. A value
 * either comes back equal and of its declared type or is refused, and no bytes can make a class
 * load: an entry refers only to classes that this node knows already.
 */
@NullMarked
package dev.seawall.internal.codec;

import org.jspecify.annotations.NullMarked;
