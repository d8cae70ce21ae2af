package dev.seawall.bench.report;

import dev.seawall.bench.contender.Entrant.Role;
import java.util.List;
import java.util.Locale;

/**
 * Groups of horizontal bars, each group on a scale of its own from zero. It brings its own
 * background, so that it reads the same on a light page and a dark one.
 *
 * @param ratios whether to draw a line at 1
 */
record Chart(String title, List<Group> groups, boolean ratios) {
  private static final int MARGIN = 16;
  private static final int LINE_HEIGHT = 22;
  private static final int BAR_HEIGHT = 14;
  private static final int BAR_ROOM = 360;
  private static final int CHARACTER_WIDTH = 7;
  private static final int FIGURE_ROOM = 140;

  record Group(String title, List<Bar> bars) {}

  record Bar(String label, double value, String figure, Role role) {}

  boolean isEmpty() {
    return groups.stream().allMatch(group -> group.bars().isEmpty());
  }

  String toSvg() {
    int longest =
        groups.stream()
            .flatMap(group -> group.bars().stream())
            .mapToInt(bar -> bar.label().length())
            .reduce(0, Math::max);
    int left = 2 * MARGIN + longest * CHARACTER_WIDTH;
    StringBuilder body = new StringBuilder();
    int y = MARGIN + BAR_HEIGHT;
    body.append(text(MARGIN, y, "font-size='15' font-weight='bold'", title));
    for (Group group : groups) {
      y += LINE_HEIGHT / 3;
      if (!group.title().isEmpty()) {
        y += LINE_HEIGHT;
        body.append(text(MARGIN, y, "font-weight='bold'", group.title()));
      }
      body.append(bars(group.bars(), left, y));
      y += group.bars().size() * LINE_HEIGHT;
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' \
        role='img' font-family='sans-serif' font-size='13' fill='#1f2328'>
        <title>%3$s</title>
        <rect width='100%%' height='100%%' rx='8' fill='#f6f8fa'/>
        %4$s</svg>
        """,
        left + BAR_ROOM + FIGURE_ROOM,
        y + MARGIN,
        escape(title),
        body);
  }

  private String bars(List<Bar> bars, int left, int top) {
    double most =
        bars.stream().mapToDouble(Bar::value).reduce(ratios ? 1 : Double.MIN_NORMAL, Math::max);
    int one = (int) (BAR_ROOM / most);
    StringBuilder svg = new StringBuilder();
    int y = top;
    for (Bar bar : bars) {
      y += LINE_HEIGHT;
      int width = (int) Math.max(1, bar.value() / most * BAR_ROOM);
      svg.append(text(left - MARGIN / 2, y, "text-anchor='end'", bar.label()))
          .append(box(left, y - BAR_HEIGHT + 2, width, BAR_HEIGHT, colour(bar.role())))
          .append(text(left + Math.max(width, ratios ? one : 0) + MARGIN / 2, y, "", bar.figure()));
    }
    return ratios ? svg + box(left + one, top + MARGIN / 2, 1, y - top, "#1f2328") : svg.toString();
  }

  private static String colour(Role role) {
    return switch (role) {
      case SUBJECT -> "#0969da";
      case RELAXED -> "#80ccff";
      case PEER -> "#d4782c";
      case LIMIT, REFERENCE -> "#8c959f";
    };
  }

  private static String box(int x, int y, int width, int height, String colour) {
    return String.format(
        Locale.ROOT,
        "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n",
        x,
        y,
        width,
        height,
        colour);
  }

  private static String text(int x, int y, String style, String text) {
    return "<text x='" + x + "' y='" + y + "' " + style + ">" + escape(text) + "</text>\n";
  }

  private static String escape(String markdown) {
    return markdown.replace("`", "").replace("&", "&amp;").replace("<", "&lt;");
  }
}
