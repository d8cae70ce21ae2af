/**
 * Reads the binlog of MySQL and MariaDB. Every event is decoded, known to change no row, or
 * reported as unreadable.
 */
@NullMarked
package dev.seawall.cdc.internal.binlog;

import org.jspecify.annotations.NullMarked;
