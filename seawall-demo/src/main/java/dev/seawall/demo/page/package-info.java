/**
 * The page that runs the drills and draws them. Only a page of the demo's own origin, or a program
 * on this machine, can make the shop do anything.
 */
@NullMarked
package dev.seawall.demo.page;

import org.jspecify.annotations.NullMarked;
