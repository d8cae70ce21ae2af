/**
 * The change feed from {@code seawall.feed.*}. A mapping that could not work stops the application
 * at start-up; a feed that lags later never fails a probe.
 */
@NullMarked
package dev.seawall.spring.feed;

import org.jspecify.annotations.NullMarked;
