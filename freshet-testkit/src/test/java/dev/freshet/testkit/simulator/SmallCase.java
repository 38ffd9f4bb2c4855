package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.ExhaustiveChoices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A scenario that is small enough to be run in every way, within a bound on what goes wrong. */
final class SmallCase {
  static final int A = 0;
  static final int B = 1;

  private static final int MAX_RUNS = 15_000;

  private final Set<Feature> features = EnumSet.noneOf(Feature.class);
  private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
  private final List<Scenario.Step> steps = new ArrayList<>();
  private final int maxPreemptions;
  private int client = -1;

  SmallCase(int maxPreemptions, Feature... features) {
    this.maxPreemptions = maxPreemptions;
    Collections.addAll(this.features, features);
  }

  static Operation update(int row, Update.Style style, Update.Reach reach) {
    return new Update(List.of(row), false, style, reach);
  }

  static Operation update(int row) {
    return update(row, Update.Style.AROUND, Update.Reach.KEYS);
  }

  /** Starts another client, which runs beside those before it. */
  SmallCase client(int node, Operation operation) {
    return clientAfter(0, node, operation);
  }

  SmallCase clientAfter(double delayMillis, int node, Operation operation) {
    client++;
    return thenAfter(delayMillis, node, operation);
  }

  SmallCase then(int node, Operation operation) {
    return thenAfter(0, node, operation);
  }

  private SmallCase thenAfter(double delayMillis, int node, Operation operation) {
    steps.add(new Scenario.Step(steps.size(), client, millis(delayMillis), node, operation));
    return this;
  }

  /** One of these may strike, at any place. */
  SmallCase oneFaultOf(Fault... kinds) {
    Collections.addAll(faults, kinds);
    return this;
  }

  /** Adds every run to the total, until one fails. Returns the explanation of that one. */
  Optional<String> search(Tally total) {
    var odds = new Scenario.Odds(1, 0, 1, Integer.MAX_VALUE, Plan.lengths(10));
    var scenario = new Scenario(features, faults, odds, steps);
    var search = new ExhaustiveChoices(maxPreemptions, 1);
    do {
      Run.Result result = Run.of(scenario, search, false);
      if (result.violation().isPresent()) {
        return Optional.of(Shrinker.explain(scenario, Choices.replaying(search.answers())));
      }
      total.add(result.tally());
      assertThat(total.schedules)
          .as("runs of a case that is meant to be small")
          .isLessThan(MAX_RUNS);
    } while (search.next());
    return Optional.empty();
  }
}
