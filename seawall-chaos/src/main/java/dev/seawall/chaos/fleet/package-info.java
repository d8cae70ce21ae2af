/**
 * Starts, commands and kills the nodes. Invariant: whatever a node recorded reaches the ledger,
 * even if the node was killed.
 */
@NullMarked
package dev.seawall.chaos.fleet;

import org.jspecify.annotations.NullMarked;
