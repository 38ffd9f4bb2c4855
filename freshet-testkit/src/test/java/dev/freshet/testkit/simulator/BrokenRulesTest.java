package dev.freshet.testkit.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the simulator can fail, on runs that the other tests pass unpatched. */
class BrokenRulesTest {
  @ParameterizedTest
  @EnumSource
  void breakingARuleLeadsToAStaleReadWithAShortTimeline(BrokenRule rule, @TempDir Path directory)
      throws Exception {
    @SuppressWarnings("unchecked") // It is a Search, from another class loader.
    var search =
        (UnaryOperator<String>)
            new PatchedFreshet(rule, directory)
                .loadClass(Search.class.getName())
                .getConstructor()
                .newInstance();

    String report = search.apply(rule.name());

    System.out.println(rule + ": " + report + "\n");
    assertThat(report).contains("which is stale", "COMMIT");
    assertThat(report.lines()).hasSizeLessThan(150);
  }

  /** Explains a rule's first failure. Public, since it is made from another class loader. */
  public static final class Search implements UnaryOperator<String> {
    @Override
    public String apply(String rule) {
      Enum<?> where = BrokenRule.valueOf(rule).where;
      Optional<String> report =
          where instanceof Race race
              ? race.smallCase().search(new Tally())
              : Simulator.run(((Workload) where).seedsBelow(SimulatorTest.SEEDS))
                  .failedSeed()
                  .map(Simulator::explain);
      return report.orElse("No violation.");
    }
  }
}
