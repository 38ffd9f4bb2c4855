package dev.freshet.testkit.simulator;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What a run sets out to do. How its tasks interleave, and where faults strike, is left to chance.
 *
 * @param faults those that may strike by chance
 * @param steps each client takes its own in order, beside the other clients
 */
record Scenario(Set<Feature> features, Set<Fault> faults, Odds odds, List<Step> steps) {
  /** The table's rows are numbered from zero. Few rows make for many conflicts. */
  static final int ROWS = 2;

  /**
   * How rough the run is.
   *
   * @param stall the odds that a task is held up at a step or a query
   * @param clockStall the same, at a reading of the clock
   * @param lengths how long a task may be held up, and a fault may last
   */
  record Odds(
      double stall, double clockStall, double fault, int maxFaults, List<Duration> lengths) {}

  /**
   * One operation of a client.
   *
   * @param id names its task, and stays the same when other steps are taken out
   * @param delay from the end of the client's last step
   */
  record Step(int id, int client, long delay, int node, Operation operation) {}

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  boolean hasTags() {
    return has(Feature.KEY_TAGS) || has(Feature.VALUE_TAGS) || has(Feature.LOADER_TAGS);
  }

  boolean sourceLags() {
    return has(Feature.HOLD_FILLS) || has(Feature.INVALIDATE_AGAIN) || has(Feature.VERSIONS);
  }

  int nodes() {
    if (has(Feature.EMBEDDED)) {
      return 1;
    }
    return has(Feature.THIRD_NODE) ? 3 : 2;
  }

  Scenario without(Step step) {
    return new Scenario(
        features, faults, odds, steps.stream().filter(s -> !s.equals(step)).toList());
  }

  Scenario with(Feature feature) {
    Set<Feature> more = EnumSet.of(feature);
    more.addAll(features);
    return new Scenario(more, faults, odds, steps);
  }

  Scenario without(Feature feature) {
    Set<Feature> rest = EnumSet.copyOf(features);
    rest.remove(feature);
    return new Scenario(rest, faults, odds, steps);
  }
}
