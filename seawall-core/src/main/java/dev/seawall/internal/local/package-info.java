/**
 * A node's own copies of values, and the flights that fetch them. Invariant: once a key is dropped,
 * nothing that was fetched before can be installed, joined or served.
 */
@NullMarked
package dev.seawall.internal.local;

import org.jspecify.annotations.NullMarked;
