package dev.seawall.bench;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.contender.Entrant.Role;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Figure.Better;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** A row's figures as Markdown: a line for each figure, a column for each entrant and ratio. */
final class Table {
  private record Line(String name, Better better) {}

  private final Row row;
  private final Map<Line, Map<Entrant, DescriptiveStatistics>> lines = new LinkedHashMap<>();
  private final Set<Entrant> failed = EnumSet.noneOf(Entrant.class);

  Table(Row row) {
    this.row = row;
  }

  void add(Entrant entrant, Figure figure) {
    lines
        .computeIfAbsent(
            new Line(figure.name(), figure.better()), line -> new EnumMap<>(Entrant.class))
        .computeIfAbsent(entrant, first -> new DescriptiveStatistics())
        .addValue(figure.value());
  }

  /** Voids the entrant's figures, those of earlier rounds too. */
  void fail(Entrant entrant) {
    failed.add(entrant);
  }

  boolean isComplete() {
    return failed.isEmpty();
  }

  String toMarkdown() {
    Map<String, List<Entrant>> rivals = rivals();
    List<String> head = new ArrayList<>(List.of(""));
    row.entrants().forEach(entrant -> head.add(entrant.label()));
    rivals.keySet().forEach(name -> head.add("ratio to " + name));
    StringBuilder text = new StringBuilder("### %s\n\n%s.\n\n".formatted(row.id(), row.title()));
    text.append(markdown(head)).append(markdown(Collections.nCopies(head.size(), "---")));
    lines.forEach(
        (line, rounds) -> {
          rounds.keySet().removeAll(failed);
          List<String> cells = new ArrayList<>(List.of(line.name()));
          for (Entrant entrant : row.entrants()) {
            cells.add(rounds.containsKey(entrant) ? cell(rounds.get(entrant)) : "failed");
          }
          rivals.values().forEach(group -> cells.add(ratio(line.better(), rounds, group)));
          text.append(markdown(cells));
        });
    failed.forEach(entrant -> text.append("\n**%s failed.**\n".formatted(entrant.label())));
    return text.toString();
  }

  private Map<String, List<Entrant>> rivals() {
    Map<String, List<Entrant>> rivals = new LinkedHashMap<>();
    for (Entrant entrant : row.entrants()) {
      if (entrant.role() != Role.SUBJECT) {
        String name = entrant.role() == Role.PEER ? "best peer" : entrant.label();
        rivals.computeIfAbsent(name, first -> new ArrayList<>()).add(entrant);
      }
    }
    return rivals;
  }

  /** Empty where there is none: a side failed, or is zero. */
  private String ratio(
      Better better, Map<Entrant, DescriptiveStatistics> rounds, List<Entrant> group) {
    DescriptiveStatistics seawall = rounds.get(row.entrants().get(0));
    if (seawall == null || !rounds.keySet().containsAll(group)) {
      return "";
    }
    DoubleStream medians = group.stream().map(rounds::get).mapToDouble(Table::median);
    double ratio =
        switch (better) {
          case HIGHER -> median(seawall) / medians.max().orElseThrow();
          case LOWER -> medians.min().orElseThrow() / median(seawall);
          case NEITHER -> Double.NaN;
        };
    return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%,.2f", ratio) : "";
  }

  private static String cell(DescriptiveStatistics rounds) {
    double median = median(rounds);
    double spread = (rounds.getMax() - rounds.getMin()) / 2;
    boolean whole = median >= 100 || DoubleStream.of(rounds.getValues()).allMatch(v -> v % 1 == 0);
    String format = whole ? "%,.0f" : median >= 10 ? "%.1f" : "%.2f";
    return String.format(
        Locale.ROOT, spread == 0 ? format : format + " ± " + format, median, spread);
  }

  private static double median(DescriptiveStatistics rounds) {
    return rounds.getPercentile(50);
  }

  private static String markdown(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
