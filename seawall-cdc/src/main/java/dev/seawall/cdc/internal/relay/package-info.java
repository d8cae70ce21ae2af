/**
 * The role, the heartbeat, delivery and the stored position. A position is stored only when every
 * change before it is confirmed and was visible before its mark ended.
 */
@NullMarked
package dev.seawall.cdc.internal.relay;

import org.jspecify.annotations.NullMarked;
