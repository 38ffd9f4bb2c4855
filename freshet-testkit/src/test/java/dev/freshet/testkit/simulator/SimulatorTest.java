package dev.freshet.testkit.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulatorTest {
  static final long SEEDS = 112_000;

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void thePromiseHoldsInAHundredThousandFaultSchedules() {
    Simulator.Outcome outcome = Simulator.run(LongStream.range(0, SEEDS));

    Tally tally = outcome.tally();
    System.out.printf(
        "%d schedules, %d with faults%n%s", tally.schedules, tally.faultSchedules, tally);
    assertThat(outcome.failedSeed().map(Simulator::explain)).isEmpty();
    assertThat(tally.faultSchedules).isGreaterThanOrEqualTo(100_000);
    assertThat(Fault.values())
        .allSatisfy(fault -> assertThat(tally.of(fault)).isGreaterThan(1_000));
    assertThat(Sight.values()).allSatisfy(sight -> assertThat(tally.of(sight)).isGreaterThan(300));
    // A limit that is never met may be no limit at all.
    assertThat(Limit.values()).allSatisfy(limit -> assertThat(tally.of(limit)).isPositive());
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 0; seed < 200; seed++) {
      Run.Result first = Simulator.run(seed, true);
      assertThat(Simulator.run(seed, true).timeline()).isNotEmpty().isEqualTo(first.timeline());
      assertThat(Simulator.run(seed, false).tally()).hasToString(first.tally().toString());
    }
  }
}
