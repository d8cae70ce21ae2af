package dev.seawall.chaos;

import dev.seawall.chaos.check.Findings;
import dev.seawall.chaos.node.Counts;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The outcome of a run. {@code faults} counts each kind that was injected. */
record Report(Counts seawall, Counts aside, Map<String, Long> faults, Findings findings) {
  @Override
  public String toString() {
    return section("Operations", seawall.totals())
        + section("Faults", faults)
        + section("Checked", findings.checks())
        + section("Excused", findings.excuses())
        + String.format(
            Locale.ROOT,
            "%nHit ratio: %.1f%%, against %.1f%% for cache-aside with no faults%nViolations: %d%n",
            100 * seawall.hitRatio(),
            100 * aside.hitRatio(),
            findings.violations())
        + findings.firstViolations().stream()
            .map(text -> "  " + text + "\n")
            .collect(Collectors.joining());
  }

  private static String section(String title, Map<String, Long> counts) {
    StringBuilder text = new StringBuilder("\n" + title + (counts.isEmpty() ? ": none\n" : "\n"));
    counts.forEach(
        (name, count) -> text.append(String.format(Locale.ROOT, "%,12d  %s%n", count, name)));
    return text.toString();
  }
}
