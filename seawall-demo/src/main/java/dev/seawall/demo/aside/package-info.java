/**
 * Cache-aside as a careful team writes it by hand, for Seawall to be compared with. It has the
 * shop's SQL and TTLs, and is given no fault that such code does not have by itself.
 */
@NullMarked
package dev.seawall.demo.aside;

import org.jspecify.annotations.NullMarked;
