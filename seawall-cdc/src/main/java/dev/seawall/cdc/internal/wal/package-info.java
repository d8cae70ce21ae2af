/**
 * Reads PostgreSQL's WAL through {@code pgoutput}. The log holds no DDL, so the catalogue is
 * watched beside it. No table is published whose updates would then fail.
 */
@NullMarked
package dev.seawall.cdc.internal.wal;

import org.jspecify.annotations.NullMarked;
