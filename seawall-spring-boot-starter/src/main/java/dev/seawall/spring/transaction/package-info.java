/**
 * Reports the events of Spring's transactions to the core, which holds the rules, and sets up the
 * outbox. Invariant: while a thread has a transaction, or still holds its connection, the caches
 * know of it.
 */
@NullMarked
package dev.seawall.spring.transaction;

import org.jspecify.annotations.NullMarked;
