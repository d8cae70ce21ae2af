package dev.seawall.bench.report;

import static dev.seawall.bench.contender.Entrant.Role.LIMIT;
import static dev.seawall.bench.contender.Entrant.Role.PEER;
import static dev.seawall.bench.contender.Entrant.Role.RELAXED;
import static dev.seawall.bench.contender.Entrant.Role.SUBJECT;
import static dev.seawall.bench.report.Line.times;

import dev.seawall.bench.row.Target;
import dev.seawall.bench.trial.Scene;
import java.util.Comparator;
import java.util.List;

/** The speed figures held against their targets, and against the best peer. */
final class Verdicts {
  private final List<Line> lines;

  Verdicts(List<Line> lines) {
    this.lines = lines.stream().filter(line -> line.result.row.isSpeed()).toList();
  }

  List<Line> withTargets() {
    return lines.stream().filter(line -> !line.targets().isEmpty()).toList();
  }

  Table targets() {
    Table table =
        new Table(
            List.of(
                "Row",
                "Figure",
                "Seawall",
                "Best peer",
                "To peer",
                "Limit",
                "To limit",
                "Target",
                ""));
    for (Line line : withTargets()) {
      for (Target target : line.targets()) {
        table.add(
            List.of(
                place(line),
                line.name,
                line.best(SUBJECT).map(line::cell).orElse(""),
                line.namedCell(PEER),
                times(line.ratio(SUBJECT, PEER)),
                line.namedCell(LIMIT),
                times(line.ratio(SUBJECT, LIMIT)),
                describe(target),
                verdict(line, target)));
      }
    }
    return table;
  }

  /** The combinations in which a peer is more than 10% faster, like for like, the worst first. */
  String peersAhead() {
    List<Line> compared = lines.stream().filter(line -> !Double.isNaN(line.likeForLike())).toList();
    Table table = new Table(List.of("Row", "Figure", "Seawall", "Best peer", "To peer", "Note"));
    compared.stream()
        .filter(line -> line.likeForLike() < Line.PEER_AHEAD)
        .sorted(Comparator.comparing(Line::likeForLike))
        .forEach(
            line ->
                table.add(
                    List.of(
                        place(line),
                        line.name,
                        line.likeThePeers() == RELAXED
                            ? line.namedCell(RELAXED)
                            : line.best(SUBJECT).map(line::cell).orElse(""),
                        line.namedCell(PEER),
                        times(line.likeForLike()),
                        line.likeForLike() >= line.floor()
                            ? "within its target of " + times(line.floor())
                            : "")));
    String count = "%d figures were compared. ".formatted(compared.size());
    return table.isEmpty()
        ? count + "In none is a peer more than 10% faster.\n"
        : count + "In these a peer is more than 10% faster:\n\n" + table;
  }

  static String place(Line line) {
    String row = "`" + line.result.row.id() + "`";
    return line.result.scene.equals(Scene.BASE) ? row : row + ", " + line.result.scene.label();
  }

  private static String describe(Target target) {
    return switch (target.kind()) {
      case TIMES_PEER -> times(target.value()) + " the best peer";
      case TIMES_LIMIT -> times(target.value()) + " the limit";
      case AT_MOST -> "at most " + target.value();
    };
  }

  private static String verdict(Line line, Target target) {
    double margin =
        switch (target.kind()) {
          case TIMES_PEER -> line.ratio(SUBJECT, PEER) - target.value();
          case TIMES_LIMIT -> line.ratio(SUBJECT, LIMIT) - target.value();
          case AT_MOST -> target.value() - line.median(SUBJECT);
        };
    return Double.isNaN(margin) ? "not measured" : margin >= 0 ? "met" : "**missed**";
  }
}
