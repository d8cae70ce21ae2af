/** Classes that break the package rules, one each. */
@NullMarked
package dev.seawall.testkit.sample;

import org.jspecify.annotations.NullMarked;
