package dev.freshet.cli.races;

import dev.freshet.testkit.races.Explorer;
import dev.freshet.testkit.races.Finding;
import dev.freshet.testkit.races.Hazard;
import dev.freshet.testkit.races.KnownPolicy;
import dev.freshet.testkit.races.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Each policy's findings, in the order of the hazards. */
record Report(SortedMap<KnownPolicy, List<Finding>> rows, Duration stall) {
  static final List<Hazard> HAZARDS = List.of(Hazard.values());

  /** Follows a verdict that needed no fault. */
  static final String STAR = "*";

  static final String STAR_MEANS = "just as bad in a run with no fault";

  static Report of(Explorer explorer, List<KnownPolicy> policies) {
    var rows = new TreeMap<KnownPolicy, List<Finding>>();
    for (KnownPolicy policy : policies) {
      rows.put(
          policy,
          HAZARDS.parallelStream().map(hazard -> explorer.explore(policy, hazard)).toList());
    }
    return new Report(rows, explorer.stall());
  }

  List<Finding> row(KnownPolicy policy) {
    return Objects.requireNonNull(rows.get(policy));
  }

  /** How the findings were made. */
  String method() {
    int runs = rows.values().stream().flatMap(List::stream).mapToInt(Finding::runs).sum();
    return "Explored %d runs: up to %d preemptions and 1 fault each, stalls of %d ms."
        .formatted(runs, Explorer.PREEMPTIONS, stall.toMillis());
  }

  /** A verdict in one short word. */
  static String word(Verdict verdict) {
    return switch (verdict) {
      case SAFE -> "safe";
      case STALE_FOR_A_MOMENT -> "brief";
      case STALE_UNTIL_TTL -> "TTL";
      case STALE_FOREVER -> "stuck";
      case SHOWS_UNCOMMITTED_DATA -> "dirty";
      case LOSES_DATA -> "lost";
    };
  }

  /** A background for a verdict, on which black text is legible. */
  static String colour(Verdict verdict) {
    return switch (verdict) {
      case SAFE -> "#d5f0dc";
      case STALE_FOR_A_MOMENT -> "#fdf3c0";
      case STALE_UNTIL_TTL -> "#fcdcb5";
      case STALE_FOREVER -> "#f7b9a1";
      case SHOWS_UNCOMMITTED_DATA -> "#dfcdf5";
      case LOSES_DATA -> "#f29ca6";
    };
  }

  static String star(Finding finding) {
    return finding.withoutFault() ? STAR : "";
  }
}
