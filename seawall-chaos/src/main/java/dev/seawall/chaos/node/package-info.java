/**
 * The program that each node runs. Invariant: every read and write that it makes of the rows is in
 * its history, and every surprise is in its notes.
 */
@NullMarked
package dev.seawall.chaos.node;

import org.jspecify.annotations.NullMarked;
