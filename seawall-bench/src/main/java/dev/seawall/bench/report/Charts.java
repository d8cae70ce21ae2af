package dev.seawall.bench.report;

import static dev.seawall.bench.contender.Entrant.Role.PEER;
import static dev.seawall.bench.contender.Entrant.Role.RELAXED;
import static dev.seawall.bench.contender.Entrant.Role.SUBJECT;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.seawall.bench.contender.Entrant.Role;
import dev.seawall.bench.report.Chart.Bar;
import dev.seawall.bench.report.Chart.Group;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Which charts a run gets: the targets, each row's contenders, and each row's variations. */
final class Charts {
  private Charts() {}

  /** By the name of its file. */
  static Map<String, Chart> of(List<Line> all) {
    List<Line> lines = all.stream().filter(Line::isComparable).toList();
    Map<String, Chart> charts = new LinkedHashMap<>();
    List<Bar> targets = new ArrayList<>();
    for (Line line : new Verdicts(lines).withTargets()) {
      addRatio(targets, Verdicts.place(line) + ": " + line.name, line, SUBJECT);
    }
    charts.put("targets", ratios(List.of(new Group("", targets))));
    lines.stream()
        .collect(groupingBy(line -> line.result.row))
        .forEach(
            (row, ofRow) -> {
              List<Group> base =
                  ofRow.stream()
                      .filter(line -> line.result.scene.isBase())
                      .map(Charts::contenders)
                      .toList();
              charts.put(row.id(), new Chart(row.id(), base, false));
              if (base.size() < ofRow.size()) {
                charts.put(row.id() + "-variations", ratios(variations(ofRow)));
              }
            });
    charts.values().removeIf(Chart::isEmpty);
    return charts;
  }

  private static Chart ratios(List<Group> groups) {
    return new Chart("Seawall against the best peer (the line); longer is better", groups, true);
  }

  private static Group contenders(Line line) {
    return new Group(
        Verdicts.place(line) + ": " + line.name,
        line.result.entrants.stream()
            .filter(each -> !Double.isNaN(line.median(each)))
            .map(each -> new Bar(each.label(), line.median(each), line.cell(each), each.role()))
            .toList());
  }

  private static List<Group> variations(List<Line> lines) {
    List<Group> groups = new ArrayList<>();
    lines.stream()
        .collect(groupingBy(line -> line.name, LinkedHashMap::new, toList()))
        .forEach(
            (name, ofFigure) -> {
              List<Bar> bars = new ArrayList<>();
              for (Line line : ofFigure) {
                String scene = line.result.scene.label();
                addRatio(bars, scene, line, SUBJECT);
                addRatio(bars, scene + ", like for like", line, RELAXED);
              }
              groups.add(new Group(lines.get(0).result.row.id() + ": " + name, bars));
            });
    return groups;
  }

  private static void addRatio(List<Bar> bars, String label, Line line, Role ours) {
    double ratio = line.ratio(ours, PEER);
    if (Double.isFinite(ratio)) {
      bars.add(new Bar(label, ratio, Line.times(ratio), ours));
    }
  }
}
