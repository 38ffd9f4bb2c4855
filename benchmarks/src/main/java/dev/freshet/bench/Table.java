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

  /** The first metric is the score, which is also given with its spread and as a ratio. */
  String toMarkdown() {
    Metric score = metrics.iterator().next();
    List<Metric> others = metrics.stream().skip(1).toList();
    Contender first = forks.keySet().iterator().next();

    List<String> headings =
        new ArrayList<>(List.of("Cache", score.heading(), "Spread", first + " / this"));
    others.forEach(metric -> headings.add(metric.heading()));
    StringBuilder table = new StringBuilder(row(headings));
    table.append("|---|").append("--:|".repeat(headings.size() - 1)).append('\n');
    for (Contender contender : forks.keySet()) {
      double[] scores = sorted(contender, score);
      double ratio = median(sorted(first, score)) / median(scores);
      List<String> cells = new ArrayList<>();
      Collections.addAll(
          cells,
          contender.toString(),
          cell(contender, score),
          spread(scores),
          String.format(Locale.ROOT, "%.2f", ratio));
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
    return metric.format(
        metric == Metric.STALE_READS ? Arrays.stream(values).sum() : median(values));
  }

  private double[] sorted(Contender contender, Metric metric) {
    return forks.getOrDefault(contender, List.of()).stream()
        .map(result -> result.get(metric))
        .filter(Objects::nonNull)
        .mapToDouble(Double::doubleValue)
        .sorted()
        .toArray();
  }

  private static double median(double[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String spread(double[] sorted) {
    double range = sorted[sorted.length - 1] - sorted[0];
    return sorted.length == 1 ? "-" : Math.round(100 * range / median(sorted)) + "%";
  }

  private static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
