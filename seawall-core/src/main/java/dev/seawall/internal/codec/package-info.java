/**
 * Owns the bytes of keys and values, and the copies that keep callers apart.
 *
 * <p>Two keys have the same encoding exactly when they name the same entry, on every JVM. A value
 * either comes back equal and of its declared type or is refused, and no bytes can make a class
 * outside that type's reach or the allow-list load.
 */
@NullMarked
package dev.seawall.internal.codec;

import org.jspecify.annotations.NullMarked;
