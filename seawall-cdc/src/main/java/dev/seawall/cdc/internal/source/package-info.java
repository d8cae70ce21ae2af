/**
 * What the readers of the two kinds of log have in common. A source reports every committed change
 * to a watched table, as rows or as a change that it could not read, before any position that lies
 * behind it.
 */
@NullMarked
package dev.seawall.cdc.internal.source;

import org.jspecify.annotations.NullMarked;
