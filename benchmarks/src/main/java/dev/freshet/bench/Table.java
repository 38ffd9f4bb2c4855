package dev.freshet.bench;

import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.measure.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Collects one scenario's results, fork by fork, and writes them as a Markdown table. */
final class Table {
  private final Map<Contender, List<Map<Metric, Double>>> forks = new LinkedHashMap<>();
  private final Set<Metric> metrics = EnumSet.noneOf(Metric.class);

  void add(Contender contender, Map<Metric, Double> result) {
    forks.computeIfAbsent(contender, c -> new ArrayList<>()).add(result);
    metrics.addAll(result.keySet());
  }

  /** The first metric, which is also given with its spread and as a ratio. */
  Metric score() {
    return metrics.iterator().next();
  }

  Set<Contender> contenders() {
    return forks.keySet();
  }

  /** Returns NaN if the contender has no such figure. */
  double median(Contender contender, Metric metric) {
    double[] values = sorted(contender, metric);
    return values.length == 0 ? Double.NaN : middle(values);
  }

  double sum(Contender contender, Metric metric) {
    return Arrays.stream(sorted(contender, metric)).sum();
  }

  String toMarkdown() {
    return forks.size() == 1 ? figuresOf(forks.keySet().iterator().next()) : comparison();
  }

  private String figuresOf(Contender only) {
    StringBuilder table = new StringBuilder(row(List.of("Figure", only.toString(), "Spread")));
    table.append("|---|--:|--:|\n");
    for (Metric metric : metrics) {
      table.append(
          row(List.of(metric.heading(), cell(only, metric), spread(sorted(only, metric)))));
    }
    return table.toString();
  }

  private String comparison() {
    Metric score = score();
    List<Metric> others = metrics.stream().skip(1).toList();
    Contender first = forks.keySet().iterator().next();

    List<String> headings =
        new ArrayList<>(List.of("Cache", score.heading(), "Spread", first + " / this"));
    others.forEach(metric -> headings.add(metric.heading()));
    StringBuilder table = new StringBuilder(row(headings));
    table.append("|---|").append("--:|".repeat(headings.size() - 1)).append('\n');
    for (Contender contender : forks.keySet()) {
      double[] scores = sorted(contender, score);
      double ratio = median(first, score) / middle(scores);
      List<String> cells = new ArrayList<>();
      Collections.addAll(
          cells,
          contender.toString(),
          cell(contender, score),
          spread(scores),
          Double.isFinite(ratio) ? String.format(Locale.ROOT, "%.2f", ratio) : "-");
      others.forEach(metric -> cells.add(cell(contender, metric)));
      table.append(row(cells));
    }
    return table.toString();
  }

  private String cell(Contender contender, Metric metric) {
    double[] values = sorted(contender, metric);
    if (values.length == 0) {
      return "-";
    }
    // A median would hide the one fork that served a stale read.
    return metric.format(metric == Metric.STALE_READS ? sum(contender, metric) : middle(values));
  }

  private double[] sorted(Contender contender, Metric metric) {
    return forks.getOrDefault(contender, List.of()).stream()
        .map(result -> result.get(metric))
        .filter(Objects::nonNull)
        .mapToDouble(Double::doubleValue)
        .sorted()
        .toArray();
  }

  private static double middle(double[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String spread(double[] sorted) {
    double range = sorted[sorted.length - 1] - sorted[0];
    return sorted.length == 1 || middle(sorted) == 0
        ? "-"
        : Math.round(100 * range / middle(sorted)) + "%";
  }

  private static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
