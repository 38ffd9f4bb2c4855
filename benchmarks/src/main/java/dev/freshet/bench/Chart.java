package dev.freshet.bench;

import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.measure.Metric;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Bars of operations per second as SVG: a panel for each scenario, each on a scale of its own. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int MARGIN = 20;
  private static final int BARS_AT = 180;
  private static final int LONGEST_BAR = 360;
  private static final int LINE = 20;

  private final StringBuilder panels = new StringBuilder();
  private int y = MARGIN / 2;

  /** Adds a panel, unless the table has no throughput. */
  void add(String title, Table table) {
    Metric speed = Metric.OPERATIONS_PER_SECOND;
    if (table.score() != speed) {
      return;
    }
    List<Contender> fastestFirst =
        table.contenders().stream()
            .sorted(Comparator.comparingDouble(contender -> -table.median(contender, speed)))
            .toList();
    double best = table.median(fastestFirst.get(0), speed);
    y += LINE;
    draw("<text x='%d' y='%d' font-size='13' font-weight='600'>%s</text>", MARGIN, y, text(title));
    y += 2;
    for (Contender contender : fastestFirst) {
      double value = table.median(contender, speed);
      bar(contender, value, value / best, staleness(table, contender));
    }
    y += LINE * 3 / 4;
  }

  String toSvg(String machine) {
    String note = "Operations per second, median of the forks. " + text(machine);
    return String.format(
        Locale.ROOT,
        """
      <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d"
           role="img" font-family="system-ui, sans-serif" font-size="12" fill="#1f2328">
      <title>Operations per second. Longer bars are better.</title>
      <rect width="%1$d" height="%2$d" rx="6" fill="#fff"/>
      %3$s<text x="%4$d" y="%5$d" font-size="11" fill="#59636e">%6$s</text>
      </svg>
      """,
        WIDTH,
        y + 30,
        panels,
        MARGIN,
        y + 14,
        note);
  }

  private void bar(Contender contender, double value, double share, String remark) {
    y += LINE;
    long length = Math.max(1, Math.round(LONGEST_BAR * share));
    String colour = contender.toString().startsWith("freshet") ? "#0b7285" : "#b6bec8";
    draw("<text x='%d' y='%d' text-anchor='end'>%s</text>", BARS_AT - 8, y, contender);
    draw("<rect x='%d' y='%d' width='%d' height='14' fill='%s'/>", BARS_AT, y - 11, length, colour);
    draw("<text x='%d' y='%d'>%s%s</text>", BARS_AT + length + 6, y, compact(value), remark);
  }

  private static String staleness(Table table, Contender contender) {
    double stale = table.median(contender, Metric.STALE_PERCENT);
    if (Double.isNaN(stale)) {
      return "";
    }
    if (table.sum(contender, Metric.STALE_READS) == 0) {
      return "<tspan dx='8' fill='#59636e'>none stale</tspan>";
    }
    String share = stale < 0.01 ? "under 0.01" : String.format(Locale.ROOT, "%.2f", stale);
    return "<tspan dx='8' fill='#b42318'>" + share + "% stale</tspan>";
  }

  private static String compact(double value) {
    if (value >= 1e6) {
      return String.format(Locale.ROOT, "%.2fM", value / 1e6);
    }
    return value >= 1e3
        ? String.format(Locale.ROOT, "%.1fk", value / 1e3)
        : String.valueOf(Math.round(value));
  }

  private static String text(String raw) {
    return raw.replace("&", "&amp;").replace("<", "&lt;");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void draw(String element, Object... values) {
    panels.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
