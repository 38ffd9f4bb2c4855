package dev.freshet.testkit.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.schedule.Choices;
import org.junit.jupiter.api.Test;

class AuditSimulationTest {
  private static final long SEEDS = Long.getLong("audit.seeds", 100);

  @Test
  void theAuditRaisesNoFalseAlarmAndFindsAPlantedEntry() {
    var tally = new Tally();
    for (long seed = 0; seed < SEEDS; seed++) {
      Scenario scenario = Workload.of(seed).scenario(Choices.seeded(~seed)).with(Feature.AUDIT);
      Run.Result result = Run.of(scenario, Choices.seeded(seed), false);
      if (result.violation().isPresent()) {
        throw new AssertionError(
            "Seed " + seed + ": " + Shrinker.explain(scenario, Choices.seeded(seed)));
      }
      tally.add(result.tally());
    }

    System.out.printf(
        "%d audited schedules, %d with faults: %d alarms for bypasses, %d for overdue writes%n",
        tally.schedules,
        tally.faultSchedules,
        tally.of(Alarms.Cause.BYPASS),
        tally.of(Alarms.Cause.OVERDUE_WRITE));
    assertThat(tally.of(Alarms.Cause.BYPASS)).isGreaterThan(SEEDS / 2);
  }
}
