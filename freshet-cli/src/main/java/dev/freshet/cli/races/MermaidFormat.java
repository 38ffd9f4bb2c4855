package dev.freshet.cli.races;

import dev.freshet.testkit.races.Finding;
import dev.freshet.testkit.races.Hazard;
import dev.freshet.testkit.races.KnownPolicy;
import dev.freshet.testkit.races.Step;
import dev.freshet.testkit.races.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** One Mermaid diagram: a grid of blocks for the table, a sequence diagram for timelines. */
final class MermaidFormat implements Format {
  private static final String DATABASE = "database";
  private static final String CACHE = "cache";
  private static final Pattern SYNTAX = Pattern.compile("[^\\w ,.:=?'*()-]");

  @Override
  public String id() {
    return "mermaid";
  }

  @Override
  public String table(Report report) {
    List<String> lines =
        new ArrayList<>(List.of("columns " + (Report.HAZARDS.size() + 1), "space"));
    List<String> styles = new ArrayList<>();
    for (Hazard hazard : Report.HAZARDS) {
      lines.add(block(hazard.name(), hazard.title()));
    }
    report
        .rows()
        .forEach(
            (policy, row) -> {
              lines.add(block(policy.name(), policy.id()));
              for (Finding finding : row) {
                String id = policy.name() + "_" + finding.hazard().name();
                lines.add(block(id, finding.verdict().title() + Report.star(finding)));
                styles.add(
                    "style %s fill:%s,color:#000".formatted(id, Report.colour(finding.verdict())));
              }
            });
    String legend = Report.STAR + ": " + Report.STAR_MEANS + ". " + report.method();
    lines.add(block("legend", "Marked " + legend) + ":" + (Report.HAZARDS.size() + 1));
    lines.addAll(styles);
    return diagram("block-beta", lines);
  }

  @Override
  public String timelines(Report report, KnownPolicy policy) {
    Set<String> parties = new LinkedHashSet<>();
    report
        .row(policy)
        .forEach(finding -> finding.timeline().forEach(step -> parties.add(step.actor())));
    parties.removeAll(List.of("", CACHE));
    parties.addAll(List.of(DATABASE, CACHE));

    List<String> lines = new ArrayList<>(List.of("title " + escape(policy.title())));
    parties.forEach(name -> lines.add("participant %s as %s".formatted(party(name), escape(name))));
    String across = "Note over %s,%s: ".formatted(party(parties.iterator().next()), CACHE);
    for (Finding finding : report.row(policy)) {
      lines.add("rect rgba(128, 128, 128, 0.1)");
      lines.add(across + escape(finding.headline()));
      for (int i = 0; i < finding.timeline().size(); i++) {
        addStep(lines, i, finding.timeline().get(i), across);
      }
      if (finding.verdict() != Verdict.SAFE) {
        lines.add(across + escape(finding.conclusion()));
      }
      lines.add("end");
    }
    return diagram("sequenceDiagram", lines);
  }

  private static void addStep(List<String> lines, int number, Step step, String across) {
    if (!step.delay().isZero()) {
      lines.add(across + step.delayInWords());
    }
    String text =
        "t%d %s<br/>(database %s, cache %s)"
            .formatted(
                number, escape(step.action()), escape(step.database()), escape(step.cache()));
    String actor = party(step.actor());
    lines.add(
        switch (step.target()) {
          case CACHE -> actor + "->>" + CACHE + ": " + text;
          case DATABASE -> actor + "->>" + DATABASE + ": " + text;
          case NONE -> (actor.isEmpty() ? across : "Note over " + actor + ": ") + text;
        });
  }

  private static String block(String id, String label) {
    return id + "[\"" + escape(label) + "\"]";
  }

  private static String party(String name) {
    return name.replaceAll("\\W", "_");
  }

  private static String escape(String text) {
    return SYNTAX.matcher(text).replaceAll(match -> "#" + match.group().codePointAt(0) + ";");
  }

  private static String diagram(String kind, List<String> lines) {
    return kind + "\n" + String.join("\n", lines).indent(2);
  }
}
