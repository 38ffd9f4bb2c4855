package dev.freshet.testkit.history;

import java.util.List;
import java.util.Map;

/**
 * What a checker has found so far. A call that reads or writes several rows counts once for each.
 *
 * @param writes committed writes, those of dead writers included
 * @param stale reads that missed a write, with no excuse
 * @param uncommitted reads that saw a write that was rolled back
 * @param excused other reads that missed a write, by the name of their excuse
 * @param examples the first violation for each of the first few versions that were wrongly read
 */
public record Verdict(
    long reads,
    long writes,
    long stale,
    long uncommitted,
    Map<String, Long> excused,
    List<Violation> examples) {

  /** Whether every read kept the promise or had an excuse. */
  public boolean isClean() {
    return stale == 0 && uncommitted == 0;
  }
}
