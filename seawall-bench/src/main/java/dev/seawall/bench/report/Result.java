package dev.seawall.bench.report;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Scene;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rounds of one row in one scene. */
public final class Result {
  /** Short rounds differ by about this much. */
  private static final double NOISE = 1.2;

  final Row row;
  final Scene scene;
  final List<Entrant> entrants;
  private final Map<String, Line> lines = new LinkedHashMap<>();
  private final Set<Entrant> failed = EnumSet.noneOf(Entrant.class);

  public Result(Row row, Scene scene, List<Entrant> entrants) {
    this.row = row;
    this.scene = scene;
    this.entrants = entrants;
  }

  public void add(Entrant entrant, Figure figure) {
    lines
        .computeIfAbsent(figure.name(), name -> new Line(this, name, figure.better()))
        .add(entrant, figure.value());
  }

  /** Voids the entrant's figures, those of earlier rounds too. */
  public void fail(Entrant entrant) {
    failed.add(entrant);
  }

  public boolean hasFailed(Entrant entrant) {
    return failed.contains(entrant);
  }

  public boolean isValid() {
    return failed.isEmpty();
  }

  /** Whether noise could decide, either way, if a peer is too far ahead. */
  public boolean isCloseCall() {
    return lines().stream()
        .mapToDouble(line -> line.likeForLike() / line.floor())
        .anyMatch(margin -> margin > 1 / NOISE && margin < NOISE);
  }

  List<Line> lines() {
    return List.copyOf(lines.values());
  }
}
