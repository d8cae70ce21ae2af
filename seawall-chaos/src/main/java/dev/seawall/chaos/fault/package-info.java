/**
 * The faults. Invariant: each one heals what it broke before it returns, and either keeps to the
 * conditions of the promises or tells the ledger when it did not.
 */
@NullMarked
package dev.seawall.chaos.fault;

import org.jspecify.annotations.NullMarked;
