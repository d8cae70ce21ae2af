/**
 * The caches under test behind one interface. Every one gets the same keys, values and loader, and
 * is otherwise set up as well as its documentation allows.
 */
@NullMarked
package dev.seawall.bench.contender;

import org.jspecify.annotations.NullMarked;
