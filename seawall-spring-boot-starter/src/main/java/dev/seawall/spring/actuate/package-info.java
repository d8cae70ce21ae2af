/**
 * Seawall in Spring Boot's Actuator: health, meters and observations. An outage of Redis shows
 * here, and never as a status that would have the application restarted.
 */
@NullMarked
package dev.seawall.spring.actuate;

import org.jspecify.annotations.NullMarked;
