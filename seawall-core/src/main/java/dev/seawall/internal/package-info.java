/**
 * The root of Seawall's machinery, none of which is API. It owns the argument checks that all
 * builders share, so that every refused setting names the option, its value and the allowed range.
 */
@NullMarked
package dev.seawall.internal;

import org.jspecify.annotations.NullMarked;
