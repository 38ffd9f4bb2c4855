package dev.freshet.cli.races;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.freshet.testkit.races.Finding;
import dev.freshet.testkit.races.Hazard;
import dev.freshet.testkit.races.KnownPolicy;
import dev.freshet.testkit.races.Step;
import dev.freshet.testkit.races.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One page with no script and nothing to fetch: the table, whose cells link to their timelines. */
final class HtmlFormat implements Format {
  @Override
  public String id() {
    return "html";
  }

  @Override
  public String table(Report report) {
    return page("Which cache write policies go stale", report);
  }

  @Override
  public String timelines(Report report, KnownPolicy policy) {
    return page(policy.title() + " under races and faults", report);
  }

  private static String page(String title, Report report) {
    var page = new Page();
    page.add("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">");
    page.add("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">");
    page.add("<title>%s</title>\n<style>", title);
    page.html.append(stylesheet());
    for (Verdict verdict : Verdict.values()) {
      page.add(
          ".%s { background: %s; color: #1b1f24; }", Report.word(verdict), Report.colour(verdict));
    }
    page.add("</style>\n</head>\n<body>\n<h1 id=\"top\">%s</h1>", title);
    page.add(
        "<p class=\"lead\">Each cell is the worst run that was found, and links to its shortest"
            + " timeline. %s</p>",
        report.method());
    addTable(page, report);
    report.rows().forEach((policy, row) -> addPolicy(page, policy, row));
    page.add("</body>\n</html>");
    return page.html.toString();
  }

  private static void addTable(Page page, Report report) {
    page.add("<div class=\"wide\"><table class=\"grid\">\n<tr><td></td>");
    for (Hazard hazard : Report.HAZARDS) {
      page.add("<th scope=\"col\" title=\"%s\">%s</th>", hazard.description(), hazard.title());
    }
    page.add("</tr>");
    report
        .rows()
        .forEach(
            (policy, row) -> {
              page.add(
                  "<tr><th scope=\"row\"><a href=\"#%s\">%s</a></th>", policy.id(), policy.title());
              for (Finding finding : row) {
                page.add(
                    "<td class=\"%s\"><a href=\"#%s\">%s</a></td>",
                    Report.word(finding.verdict()),
                    anchor(policy, finding),
                    finding.verdict().title() + Report.star(finding));
              }
              page.add("</tr>");
            });
    page.add("</table></div>\n<p class=\"aside\">%s %s</p>", Report.STAR, Report.STAR_MEANS);
  }

  private static void addPolicy(Page page, KnownPolicy policy, List<Finding> row) {
    page.add(
        "<h2 id=\"%s\">%s <a href=\"#top\">back to the table</a></h2>",
        policy.id(), policy.title());
    page.add("<p class=\"lead\">%s</p>\n<div class=\"cards\">", policy.description());
    // Timelines first, so that the short cards of safe hazards leave no holes between them.
    for (Finding finding :
        row.stream()
            .sorted((a, b) -> Boolean.compare(a.timeline().isEmpty(), b.timeline().isEmpty()))
            .toList()) {
      page.add(
          "<section id=\"%s\"><h3>%s <span class=\"%s\">%s</span></h3><p class=\"aside\">%s</p>",
          anchor(policy, finding),
          finding.hazard().title(),
          Report.word(finding.verdict()),
          finding.verdict().title() + Report.star(finding),
          finding.hazard().description());
      if (!finding.timeline().isEmpty()) {
        addTimeline(page, finding.timeline());
      }
      page.add("<p>%s</p></section>", finding.conclusion());
    }
    page.add("</div>");
  }

  private static void addTimeline(Page page, List<Step> timeline) {
    page.add("<div class=\"wide\"><table class=\"timeline\">");
    page.add("<tr><td></td><th>who</th><th>step</th><th>database</th><th>cache</th></tr>");
    for (int i = 0; i < timeline.size(); i++) {
      Step step = timeline.get(i);
      Step before = timeline.get(Math.max(0, i - 1));
      if (!step.delay().isZero()) {
        page.add(
            "<tr><td></td><td></td><td class=\"aside\" colspan=\"3\">%s</td></tr>",
            step.delayInWords());
      }
      page.add(
          "<tr><td class=\"aside\">t%s</td><td>%s</td><td>%s</td>", i, step.actor(), step.action());
      addState(page, before.database(), step.database());
      addState(page, before.cache(), step.cache());
      page.add("</tr>");
    }
    page.add("</table></div>");
  }

  private static void addState(Page page, String before, String after) {
    page.add("<td class=\"%s\">%s</td>", before.equals(after) ? "aside" : "changed", after);
  }

  private static String anchor(KnownPolicy policy, Finding finding) {
    return policy.id() + "-" + finding.hazard().title().replace(' ', '-');
  }

  private static String stylesheet() {
    try (InputStream css = requireNonNull(HtmlFormat.class.getResourceAsStream("races.css"))) {
      return new String(css.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Markup comes from templates alone, and everything put into them is escaped. */
  private static final class Page {
    private static final Pattern MARKUP = Pattern.compile("[<>&\"']");

    final StringBuilder html = new StringBuilder();

    @SuppressWarnings("AnnotateFormatMethod") // Every argument becomes a string first.
    void add(String template, Object... texts) {
      html.append(template.formatted(Stream.of(texts).map(Page::escape).toArray())).append('\n');
    }

    private static String escape(Object text) {
      return MARKUP
          .matcher(text.toString())
          .replaceAll(match -> "&#" + match.group().codePointAt(0) + ";");
    }
  }
}
