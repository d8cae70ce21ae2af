/**
 * Turns rounds into medians, ratios, tables and charts. A contender that failed in a scene has no
 * figure there, and no ratio is taken against the peers that are left.
 */
@NullMarked
package dev.seawall.bench.report;

import org.jspecify.annotations.NullMarked;
