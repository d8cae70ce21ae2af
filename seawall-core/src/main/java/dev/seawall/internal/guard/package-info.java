/**
 * Owns the admission of loads: permits, their pace, the queue and the circuit breaker. No permit is
 * granted beyond the limit, and every request is granted or refused by its deadline.
 */
@NullMarked
package dev.seawall.internal.guard;

import org.jspecify.annotations.NullMarked;
