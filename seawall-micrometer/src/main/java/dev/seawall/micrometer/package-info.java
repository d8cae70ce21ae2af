/** Owns Seawall's meters and observations. No key or value is ever part of a name or a tag. */
@NullMarked
package dev.seawall.micrometer;

import org.jspecify.annotations.NullMarked;
