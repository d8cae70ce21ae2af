/**
 * Seawall as a Spring Boot application's cache: the auto-configuration, its properties and the
 * cache manager. An application that worked with another cache manager works unchanged with this
 * one: what cannot be cached runs uncached, with a warning.
 */
@NullMarked
package dev.seawall.spring;

import org.jspecify.annotations.NullMarked;
