package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.testkit.schedule.Choices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Draws up one scenario. Each has only some of the features, faults and time scales, since a rare
 * combination comes up far more often among a few things than among all of them.
 */
final class Plan {
  private static final List<List<Duration>> TIME_SCALES =
      List.of(
          lengths(0.3, 1, 3, 5),
          lengths(0.3, 1, 3, 5, 20, 60),
          lengths(1, 5, 60, 130, 350, 700),
          lengths(1, 5, 60, 700, 2_500, 6_000, 12_000));

  private static final List<Duration> SHORT_DELAYS = lengths(0, 0, 0, 0, 0.5, 1, 2, 5, 60);
  private static final List<Duration> DUEL_DELAYS = lengths(0, 0, 0.5, 2, 4);
  private static final List<Duration> LONG_DELAYS = lengths(0, 0, 1, 5, 35, 60, 90, 110, 160, 400);
  private static final List<Duration> OUTAGE_DELAYS =
      lengths(0, 0, 5, 60, 200, 450, 650, 750, 1_300);

  private final Choices choices;
  private final Set<Feature> features = EnumSet.noneOf(Feature.class);
  private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
  private final List<Scenario.Step> steps = new ArrayList<>();

  private List<Duration> delays = SHORT_DELAYS;
  private boolean reports;
  private boolean duel;

  Plan(Choices choices) {
    this.choices = choices;
    maybe(
        Feature.THIRD_NODE,
        Feature.COLD,
        Feature.DRIFT,
        Feature.BULK_LOADER,
        Feature.ROW_PER_WRITE);
    if (oneIn(8)) {
      oneOf(Feature.YOUNG_LOG, Feature.NO_NEAR_TIER);
    }
  }

  static List<Duration> lengths(double... millis) {
    return Arrays.stream(millis).mapToObj(length -> Duration.ofNanos(millis(length))).toList();
  }

  Plan with(Feature feature) {
    features.add(feature);
    return this;
  }

  Plan maybe(Feature... optional) {
    Arrays.stream(optional).filter(feature -> oneIn(3)).forEach(features::add);
    return this;
  }

  Plan oneOf(Feature... alternatives) {
    return with(choices.pick(List.of(alternatives)));
  }

  Plan faults(Fault... possible) {
    faults.addAll(List.of(possible));
    return this;
  }

  Plan anyFaults() {
    for (int count = 2 + choices.pick(4); count > 0; count--) {
      faults.add(choices.pick(List.of(Fault.values())));
    }
    return this;
  }

  Plan withReports() {
    reports = true;
    return this;
  }

  /** Spaces the steps by tens of milliseconds, the scale of short TTLs and of the replica's lag. */
  Plan spreadOut() {
    delays = LONG_DELAYS;
    return this;
  }

  /** Adds a few clients that read and write. */
  void mix() {
    for (int client = 2 + choices.pick(3); client > 0; client--) {
      for (int count = 1 + choices.pick(3); count > 0; count--) {
        if (oneIn(client == 1 ? 2 : 4) || (client == 1 && count == 1)) {
          addWriteThenRead(client, anyNode());
        } else {
          addRead(
              client,
              anyNode(),
              Sight.COMMIT,
              Sight.WRITE_ENDED,
              features.contains(Feature.SHARDED) ? Sight.HALF_STEP : Sight.COMMIT);
        }
      }
    }
  }

  /**
   * Adds writes on the first node after a long fault, while the others have troubles of their own.
   */
  void after(Fault fault) {
    delays = OUTAGE_DELAYS;
    long length = choices.pick(lengths(100, 600, 1_500, 4_000)).toNanos();
    add(0, 0, 0, new Operation.Break(fault, length));
    for (int count = 1 + choices.pick(2); count > 0; count--) {
      addWriteThenRead(0, 0);
    }
    for (Fault other : List.of(Fault.PAUSE, Fault.CUT_LINK, Fault.SLOW_OUTBOX)) {
      if (oneIn(3)) {
        long nanos = choices.pick(lengths(300, 1_400, 2_500)).toNanos();
        add(1 + choices.pick(2), oneIn(2) ? 0 : anyDelay(), 1, new Operation.Break(other, nanos));
      }
    }
    for (int client = 1; client <= 2; client++) {
      for (int count = 1 + choices.pick(4); count > 0; count--) {
        if (oneIn(5)) {
          add(client, anyDelay(), anyNode(), anyUpdate(anyRow()));
        } else {
          addRead(client, oneIn(4) ? anyNode() : 1, Sight.REJOIN, Sight.WRITE_ENDED);
        }
      }
    }
  }

  /** Adds one write on the first node, and two clients that read on the second all the while. */
  void duel() {
    duel = true;
    delays = DUEL_DELAYS;
    add(0, anyDelay(), 0, anyUpdate(0));
    add(0, 0, 1, anyRead(0));
    for (int client : List.of(1, 1, 2, 2)) {
      addRead(
          client,
          1,
          Sight.COMMIT,
          features.contains(Feature.SHARDED) ? Sight.HALF_STEP : Sight.WRITE_ENDED);
    }
  }

  Scenario scenario() {
    if (duel) {
      var odds = new Scenario.Odds(0.3, 0, 0.08, 1 + choices.pick(2), TIME_SCALES.get(0));
      return new Scenario(features, faults, odds, steps);
    }
    double stall = choices.pick(List.of(0.03, 0.08, 0.2));
    double fault = choices.pick(List.of(0.02, 0.05));
    var odds =
        new Scenario.Odds(
            stall,
            oneIn(2) ? stall / 16 : 0,
            fault,
            1 + choices.pick(5),
            choices.pick(TIME_SCALES));
    return new Scenario(features, faults, odds, steps);
  }

  /** The read that is most likely to be stale starts the moment that a write returns. */
  private void addWriteThenRead(int client, int node) {
    int row = anyRow();
    add(client, anyDelay(), node, anyUpdate(row));
    if (!oneIn(4)) {
      add(client, 0, anyNode(), anyRead(row));
    }
  }

  private void addRead(int client, int node, Sight... cues) {
    Operation read = anyRead(anyRow());
    if (oneIn(2)) {
      add(client, anyDelay(), node, read);
    } else if (read instanceof Operation.InSnapshot snapshot) {
      add(
          client,
          anyDelay(),
          node,
          new Operation.InSnapshot(
              0, new Operation.Upon(choices.pick(List.of(cues)), snapshot.read())));
    } else {
      add(client, 0, node, new Operation.Upon(choices.pick(List.of(cues)), read));
    }
  }

  private Operation anyUpdate(int row) {
    if (features.contains(Feature.CHANGE_CAPTURE) && !oneIn(3)) {
      return new RawUpdate(List.of(row), choices.pick(List.of(Update.Reach.values())), anyDelay());
    }
    Update.Style style =
        oneIn(4) ? Update.Style.AROUND : choices.pick(List.of(Update.Style.values()));
    Update.Reach reach = oneIn(2) ? Update.Reach.TAG : choices.pick(List.of(Update.Reach.values()));
    return new Update(oneIn(5) ? Member.ALL_ROWS : List.of(row), oneIn(10), style, reach);
  }

  private Operation anyRead(int row) {
    if (oneIn(20)) {
      return oneIn(2) ? new Operation.WarmUp() : new Operation.GetAsync(row);
    }
    Operation read = oneIn(5) ? new Operation.GetAll() : new Operation.Get(row);
    if (reports && oneIn(3)) {
      read = new Operation.GetReport(1 + choices.pick(2));
    }
    return oneIn(6)
        ? new Operation.InSnapshot(oneIn(10) ? millis(11_000) : anyDelay(), read)
        : read;
  }

  private void add(int client, long delay, int node, Operation operation) {
    steps.add(new Scenario.Step(steps.size(), client, delay, node, operation));
  }

  private long anyDelay() {
    return choices.pick(delays).toNanos();
  }

  private int anyNode() {
    return choices.pick(features.contains(Feature.THIRD_NODE) ? 3 : 2);
  }

  private int anyRow() {
    return oneIn(4) ? choices.pick(Scenario.ROWS) : 0;
  }

  private boolean oneIn(int cases) {
    return choices.pick(cases) == 0;
  }
}
