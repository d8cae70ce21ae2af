/**
 * What the modules that join Seawall to a framework or a database need beyond the public API.
 * Applications have no use for it. The rules stay in the core: an integration only reports events.
 */
@NullMarked
package dev.seawall.spi;

import org.jspecify.annotations.NullMarked;
