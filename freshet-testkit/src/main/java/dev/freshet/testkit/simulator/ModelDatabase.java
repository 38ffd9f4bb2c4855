package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.testkit.simulator.History.Fact;
import dev.freshet.testkit.simulator.History.Moment;
import dev.freshet.testkit.simulator.History.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One table that keeps every version of its rows, with a replica that lags by a fixed time. */
final class ModelDatabase {
  static final long REPLICA_LAG = millis(100);

  private final World world;
  private final List<List<Version>> rows = new ArrayList<>();
  private long lastCommitAt = Long.MIN_VALUE / 2;

  ModelDatabase(World world) {
    this.world = world;
    for (int row = 0; row < Scenario.ROWS; row++) {
      rows.add(new ArrayList<>());
      add(new Version(row, false, null));
    }
  }

  /** The row's committed states, oldest first. */
  List<Version> versionsOf(int row) {
    return rows.get(row);
  }

  void commit(Change change) {
    change.committed = world.history.now();
    lastCommitAt = change.committed.time();
    world.tally.count(Sight.COMMIT);
    change.versions.forEach(this::add);
    world.timeline.note(() -> "COMMIT " + change.versions);
    if (world.scenario.has(Feature.CHANGE_CAPTURE) && !change.raw) {
      world.follower.log(change);
    }
  }

  /** A query outside any transaction, on the replica if the scenario has one. */
  Fact load(int row) {
    boolean unfenced = world.scenario.sourceLags();
    if (unfenced || (world.scenario.has(Feature.FENCED_REPLICA) && replicaPassesFence())) {
      world.tally.count(Sight.REPLICA_LOAD);
      return query(() -> newest(row, commit -> commit.time() <= replayedUpTo()), unfenced);
    }
    return query(() -> newest(row, commit -> true), false);
  }

  Fact query(Supplier<Version> lookUp, boolean unfenced) {
    world.hazards.point();
    var fact = new Fact(lookUp.get(), world.history.now(), unfenced);
    world.timeline.note(() -> "SELECT finds " + fact);
    world.hazards.point();
    return fact;
  }

  Version newest(int row, Predicate<Moment> visible) {
    List<Version> versions = rows.get(row);
    int index = versions.size() - 1;
    while (!visible.test(versions.get(index).committed())) {
      index--;
    }
    return versions.get(index);
  }

  private boolean replicaPassesFence() {
    long fence = lastCommitAt;
    world.hazards.point();
    boolean passes = replayedUpTo() >= fence;
    world.tally.add(Sight.REPLICA_BEHIND, passes ? 0 : 1);
    return passes;
  }

  private long replayedUpTo() {
    return world.scheduler.now() - REPLICA_LAG;
  }

  private void add(Version version) {
    rows.get(version.row).add(version);
    version.number = rows.get(version.row).size();
  }
}
