package dev.freshet.testkit.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExhaustiveTest {
  @ParameterizedTest
  @EnumSource
  void thePromiseHoldsInEveryInterleaving(Race race) {
    var tally = new Tally();

    assertThat(race.smallCase().search(tally)).isEmpty();

    System.out.println(race + ": " + tally.schedules + " schedules");
    assertThat(tally.of(race.sign)).isPositive();
  }
}
