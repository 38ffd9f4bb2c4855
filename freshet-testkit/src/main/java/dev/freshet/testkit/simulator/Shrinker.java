package dev.freshet.testkit.simulator;

import dev.freshet.testkit.schedule.Choices;
import java.util.HashMap;
import java.util.Map;

/** Takes steps, features, stalls and faults out of a failing run for as long as it still fails. */
final class Shrinker {
  private Scenario scenario;
  private Map<Script.Place, Integer> answers = Map.of();

  private Shrinker(Scenario scenario) {
    this.scenario = scenario;
  }

  /** Describes the smallest failure that it can make of the run with these choices. */
  static String explain(Scenario scenario, Choices choices) {
    var shrinker = new Shrinker(scenario);
    if (!shrinker.keepIfFailing(scenario, Script.recording(choices))) {
      throw new IllegalStateException("A failure did not repeat, so a run is not deterministic.");
    }
    boolean shrunk = true;
    while (shrunk) {
      shrunk = shrinker.shrinkOnce();
    }
    Violation violation =
        Run.of(shrinker.scenario, Script.replaying(shrinker.answers), true)
            .violation()
            .orElseThrow();
    return "%s\nWith %s:\n%s"
        .formatted(violation.what(), shrinker.scenario.features(), violation.timeline());
  }

  private boolean shrinkOnce() {
    boolean shrunk = false;
    for (Scenario.Step step : scenario.steps()) {
      shrunk |= keepIfFailing(scenario.without(step), Script.replaying(answers));
    }
    for (Feature feature : scenario.features()) {
      shrunk |= keepIfFailing(scenario.without(feature), Script.replaying(answers));
    }
    for (Script.Place place : answers.keySet()) {
      Map<Script.Place, Integer> fewer = new HashMap<>(answers);
      if (fewer.remove(place) != null) {
        shrunk |= keepIfFailing(scenario, Script.replaying(fewer));
      }
    }
    return shrunk;
  }

  private boolean keepIfFailing(Scenario candidate, Script script) {
    boolean fails = Run.of(candidate, script, false).violation().isPresent();
    if (fails) {
      scenario = candidate;
      answers = script.given();
    }
    return fails;
  }
}
