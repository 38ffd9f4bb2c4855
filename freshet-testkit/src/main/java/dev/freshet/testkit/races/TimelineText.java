package dev.freshet.testkit.races;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Lays a finding out for a terminal. */
final class TimelineText {
  private static final int WIDTH = 80;
  private static final String GAP = "  ";

  private TimelineText() {}

  static String of(Finding finding) {
    List<String> lines = new ArrayList<>(List.of(finding.headline()));
    List<List<String>> rows = rows(finding.timeline());
    if (!finding.timeline().isEmpty()) {
      int[] widths = widths(rows);
      rows.forEach(row -> lines.addAll(layOut(row, widths)));
    }
    lines.addAll(layOut(List.of(finding.conclusion()), new int[] {WIDTH - GAP.length()}));
    return String.join("\n", lines);
  }

  private static List<List<String>> rows(List<Step> timeline) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("", "who", "step", "database", "cache"));
    for (int i = 0; i < timeline.size(); i++) {
      Step step = timeline.get(i);
      if (!step.delay().isZero()) {
        rows.add(List.of("", "", "(" + step.delayInWords() + ")", "", ""));
      }
      rows.add(List.of("t" + i, step.actor(), step.action(), step.database(), step.cache()));
    }
    return rows;
  }

  /** As wide as the cells, less whatever the widest columns must give up to fit. */
  private static int[] widths(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(
        widths,
        i -> rows.stream().mapToInt(row -> Math.min(row.get(i).length(), WIDTH)).max().orElse(0));
    while (IntStream.of(widths).sum() + widths.length * GAP.length() > WIDTH) {
      int widest = 0;
      for (int i = 0; i < widths.length; i++) {
        widest = widths[i] > widths[widest] ? i : widest;
      }
      widths[widest]--;
    }
    return widths;
  }

  private static List<String> layOut(List<String> cells, int[] widths) {
    List<String> lines = new ArrayList<>();
    // Keys and values are the policy's own text, which must not steer the terminal.
    String[] rest =
        cells.stream().map(cell -> cell.replaceAll("\\p{Cc}", "?")).toArray(String[]::new);
    while (!String.join("", rest).isEmpty()) {
      var line = new StringBuilder();
      for (int i = 0; i < rest.length; i++) {
        int end = breakAt(rest[i], widths[i]);
        line.append(GAP).append(rest[i], 0, end).append(" ".repeat(widths[i] - end));
        rest[i] = rest[i].substring(end).stripLeading();
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  private static int breakAt(String text, int width) {
    if (text.length() <= width) {
      return text.length();
    }
    int space = text.lastIndexOf(' ', width);
    return space > 0 ? space : width;
  }
}
