package dev.freshet.soak;

import dev.freshet.testkit.history.Event;
import dev.freshet.testkit.history.Verdict;
import dev.freshet.testkit.history.Violation;
import dev.freshet.testkit.history.Write;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How a run ended. */
record Report(
    Verdict verdict,
    int faults,
    boolean recovered,
    List<NodeProcess> nodes,
    List<String> operations) {

  /** The least share of its time in which each node must have been served from the cache. */
  private static final int LEAST_CACHED_PERCENT = 20;

  boolean passed() {
    return problems().isEmpty();
  }

  void print(Timeline timeline, Path logs) {
    PrintWriter out = timeline.out();
    verdict.examples().forEach(violation -> print(violation, timeline));
    verdict.excused().forEach((limit, reads) -> out.printf("Excused, as %s: %d%n", limit, reads));
    problems().forEach(problem -> out.println("FAILED: " + problem));
    if (!passed()) {
      out.println("The nodes' logs are in " + logs);
    }
    out.printf(
        "%s: reads=%d writes=%d faults=%d stale=%d uncommitted=%d excused=%d audits=%d cached=%d%%%n",
        passed() ? "PASS" : "FAIL",
        verdict.reads(),
        verdict.writes(),
        faults,
        verdict.stale(),
        verdict.uncommitted(),
        verdict.excused().values().stream().mapToLong(Long::longValue).sum(),
        nodes.stream().mapToLong(node -> node.audits).sum(),
        cachedPercent());
    out.flush();
  }

  private List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (!verdict.isClean()) {
      problems.add("some reads were stale or saw uncommitted data.");
    }
    if (verdict.writes() == 0) {
      problems.add("nothing was written.");
    }
    if (nodes.stream().anyMatch(node -> node.failures > 0)) {
      problems.add("a node met an exception that it did not expect.");
    }
    if (nodes.stream().anyMatch(node -> node.alarms > 0)) {
      problems.add("the audit raised an alarm, although no write bypassed Freshet.");
    }
    if (cachedPercent() < LEAST_CACHED_PERCENT) {
      problems.add("the cache was hardly used, so the run shows little.");
    }
    if (!recovered) {
      problems.add("a node did not go back to the cache after the last fault.");
    }
    return problems;
  }

  /** Of the node that the cache served least. */
  private long cachedPercent() {
    return nodes.stream()
        .mapToLong(node -> 100 * node.cachedMoments / Math.max(1, node.moments))
        .min()
        .orElse(0);
  }

  private void print(Violation violation, Timeline timeline) {
    Write missed = violation.missed();
    String kind = missed == null ? "Uncommitted" : "Stale";
    timeline.out().printf("%s read of row %d:%n", kind, violation.read().row());
    if (missed != null) {
      print(missed.journal(), missed.event(), missed.writerDied() ? "died on" : "wrote", timeline);
    }
    print(violation.journal(), violation.read(), "read", timeline);
  }

  private void print(String journal, Event event, String verb, Timeline timeline) {
    timeline.print(
        event.start(),
        event.end(),
        "%s %s version %d (%s)"
            .formatted(journal, verb, event.version(), operations.get(event.operation())));
  }
}
