/**
 * Keeps the nodes of a namespace in step: read leases, the change log, acknowledgements and
 * recovery. Invariant: while a node's read lease runs, it has applied every confirmed change. With
 * Redis, all state here lives on the node's event loop.
 */
@NullMarked
package dev.seawall.internal.coherence;

import org.jspecify.annotations.NullMarked;
