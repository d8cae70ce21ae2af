/**
 * Connections to Redis: which server holds a slot, scripts, deadlines and the names of keys.
 * Invariant: every call completes within the deadline, on the node's one event loop, and is never
 * sent again behind the caller's back. Unless a class says otherwise, it is used on that loop only.
 */
@NullMarked
package dev.seawall.internal.redis;

import org.jspecify.annotations.NullMarked;
