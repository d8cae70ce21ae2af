/**
 * The shop, written as any application on the starter would be. It knows nothing of the drills, so
 * that it can be copied.
 */
@NullMarked
package dev.seawall.demo.shop;

import org.jspecify.annotations.NullMarked;
