/**
 * Joins Seawall to JDBC: transactions, key scans and the outbox. Invariant: an outbox row commits
 * with the write that it describes, and is deleted only after its delivery was confirmed.
 */
@NullMarked
package dev.seawall.jdbc;

import org.jspecify.annotations.NullMarked;
