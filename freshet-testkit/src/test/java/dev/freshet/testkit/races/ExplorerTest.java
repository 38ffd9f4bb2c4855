package dev.freshet.testkit.races;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The whole table is checked where it is printed, in freshet-cli. */
class ExplorerTest {
  private final Explorer explorer = new Explorer();

  @Test
  void findsTheTextbookSlowReaderRace() {
    Finding finding = explorer.explore(KnownPolicy.DELETE_AFTER_COMMIT, Hazard.SLOW_READER);

    List<String> steps = finding.timeline().stream().map(Step::action).toList();
    assertThat(steps)
        .containsSubsequence("select: 10", "commit", "delete price", "set price=10")
        .endsWith("get price: 10", "read returns 10");
    Step last = finding.timeline().get(steps.size() - 1);
    assertThat(last.database()).isEqualTo("20");
    assertThat(last.cache()).isEqualTo("price=10");
  }

  @Test
  void theShortestTimelineLeavesOutAReaderThatPlaysNoPart() {
    Finding finding = explorer.explore(KnownPolicy.DELETE_AFTER_COMMIT, Hazard.CRASH);

    assertThat(finding.timeline()).extracting(Step::actor).doesNotContain("reader");
    assertThat(finding.timeline())
        .extracting(Step::action)
        .startsWith("at the start", "update to 20", "commit", "process dies");
  }

  @Test
  void aSecondDeleteHelpsOnlyIfItComesAfterTheStall() {
    var brief = new Explorer(Duration.ofMillis(100));

    for (Hazard hazard :
        List.of(Hazard.SLOW_READER, Hazard.FAILED_DELETE, Hazard.LAGGING_REPLICA)) {
      assertThat(brief.explore(KnownPolicy.DELAYED_DOUBLE_DELETE, hazard).verdict())
          .isEqualTo(Verdict.STALE_FOR_A_MOMENT);
      assertThat(explorer.explore(KnownPolicy.DELAYED_DOUBLE_DELETE, hazard).verdict())
          .isEqualTo(Verdict.STALE_UNTIL_TTL);
    }
  }

  @Test
  void freshetIsCaughtOnceItIsAllowedToBeStale() {
    Finding finding =
        explorer.search(
            stage -> new FreshetSubject(stage, cache -> cache.maxStaleness(Duration.ofMillis(500))),
            Hazard.SLOW_READER);

    assertThat(finding.verdict()).isEqualTo(Verdict.STALE_FOR_A_MOMENT);
    assertThat(finding.timeline())
        .extracting(Step::cache)
        .containsSubsequence("shop:price=10", "shop:price=mark", "empty");
  }
}
