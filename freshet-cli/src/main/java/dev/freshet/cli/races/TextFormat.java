package dev.freshet.cli.races;

import dev.freshet.testkit.races.Finding;
import dev.freshet.testkit.races.Hazard;
import dev.freshet.testkit.races.KnownPolicy;
import dev.freshet.testkit.races.Verdict;
import java.util.ArrayList;
import java.util.List;

/** For a terminal of 80 columns. */
final class TextFormat implements Format {
  @Override
  public String id() {
    return "text";
  }

  @Override
  public String table(Report report) {
    List<String> lines = new ArrayList<>();
    lines.add(line("", Report.HAZARDS.stream().map(hazard -> heading(hazard).get(0)).toList()));
    lines.add(
        line("policy", Report.HAZARDS.stream().map(hazard -> heading(hazard).get(1)).toList()));
    lines.add(
        line(
            "-".repeat(13),
            Report.HAZARDS.stream().map(hazard -> "-".repeat(width(hazard))).toList()));
    report
        .rows()
        .forEach(
            (policy, row) ->
                lines.add(line(policy.id(), row.stream().map(TextFormat::cell).toList())));
    lines.add("");
    for (Verdict verdict : Verdict.values()) {
      if (verdict != Verdict.SAFE) {
        lines.add("%-6s %s".formatted(Report.word(verdict), verdict.title()));
      }
    }
    lines.add("%-6s %s".formatted(Report.STAR, Report.STAR_MEANS));
    lines.add("");
    lines.add(report.method());
    lines.add("Each cell is the worst run. To see how it comes about: freshet races POLICY");
    return String.join("\n", lines) + "\n";
  }

  @Override
  public String timelines(Report report, KnownPolicy policy) {
    List<String> blocks = new ArrayList<>(List.of(policy.title() + "\n" + policy.description()));
    report.row(policy).forEach(finding -> blocks.add(finding.toString()));
    blocks.add(report.method());
    return String.join("\n\n", blocks) + "\n";
  }

  private static String cell(Finding finding) {
    return Report.word(finding.verdict()) + Report.star(finding);
  }

  private static String line(String first, List<String> cells) {
    var line = new StringBuilder("%-13s".formatted(first));
    for (int i = 0; i < cells.size(); i++) {
      line.append((" %-" + width(Report.HAZARDS.get(i)) + "s").formatted(cells.get(i)));
    }
    return line.toString().stripTrailing();
  }

  private static int width(Hazard hazard) {
    return Math.max(6, heading(hazard).stream().mapToInt(String::length).max().orElseThrow());
  }

  private static List<String> heading(Hazard hazard) {
    return switch (hazard) {
      case SLOW_READER -> List.of("slow", "reader");
      case TWO_WRITERS -> List.of("two", "writers");
      case ROLLBACK -> List.of("roll-", "back");
      case CRASH -> List.of("", "crash");
      case FAILED_DELETE -> List.of("failed", "delete");
      case LAGGING_REPLICA -> List.of("lagging", "replica");
      case OLD_SNAPSHOT -> List.of("snap-", "shot");
      case EVICTION -> List.of("evic-", "tion");
      case DERIVED_KEY -> List.of("derived", "key");
    };
  }
}
