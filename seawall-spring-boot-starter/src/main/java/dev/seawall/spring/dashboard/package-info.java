/**
 * The dashboard: an Actuator endpoint, and the page that it serves. Actuator and Spring Security
 * decide who may see or change anything. No answer holds a cached value, and looking changes
 * nothing.
 */
@NullMarked
package dev.seawall.spring.dashboard;

import org.jspecify.annotations.NullMarked;
