/**
 * Finds the Redis that an application already uses, wherever Spring Boot lets it say so. Nothing
 * here connects, and no password reaches a log or an error.
 */
@NullMarked
package dev.seawall.spring.internal.connection;

import org.jspecify.annotations.NullMarked;
