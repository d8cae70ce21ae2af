package dev.seawall.bench.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A Markdown table that leaves out the columns in which every cell is empty. */
final class Table {
  private final List<String> head;
  private final List<List<String>> lines = new ArrayList<>();

  Table(List<String> head) {
    this.head = head;
  }

  void add(List<String> cells) {
    lines.add(cells);
  }

  boolean isEmpty() {
    return lines.isEmpty();
  }

  @Override
  public String toString() {
    int[] columns =
        IntStream.range(0, head.size())
            .filter(column -> lines.stream().anyMatch(cells -> !cells.get(column).isEmpty()))
            .toArray();
    List<List<String>> all =
        new ArrayList<>(List.of(head, Collections.nCopies(head.size(), "---")));
    all.addAll(lines);
    StringBuilder text = new StringBuilder();
    for (List<String> cells : all) {
      List<String> shown = IntStream.of(columns).mapToObj(cells::get).toList();
      text.append("| ").append(String.join(" | ", shown)).append(" |\n");
    }
    return isEmpty() ? "" : text.toString();
  }
}
