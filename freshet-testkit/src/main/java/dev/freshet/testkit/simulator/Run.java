package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.error.LoadTimeoutException;
import dev.freshet.internal.node.Keepalive;
import dev.freshet.monitor.CacheStats;
import dev.freshet.monitor.NodeStats;
import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.Choices.Deviation;
import dev.freshet.testkit.schedule.Scheduler;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plays one scenario: starts the nodes, lets the clients loose, waits for calm, and checks. */
final class Run {
  /** Far longer than any call's waits and stalls add up to. */
  private static final long PATIENCE = Duration.ofMinutes(20).toNanos();

  /** Enough for every node to deliver what it owes, and rejoin. */
  private static final long RECOVERY = millis(3_000);

  record Result(Tally tally, Optional<Violation> violation, String timeline) {}

  private final World world;
  private final Scheduler scheduler;
  private final Checker checker;

  private Run(World world) {
    this.world = world;
    this.scheduler = world.scheduler;
    this.checker = new Checker(world);
  }

  static Result of(Scenario scenario, Choices choices, boolean withTimeline) {
    List<World> worlds = new ArrayList<>(1);
    Optional<Violation> violation;
    try {
      violation =
          Scheduler.run(
              whileArmed(choices, worlds),
              scheduler -> {
                if (choices instanceof Script script) {
                  script.follow(scheduler);
                }
                worlds.add(new World(scheduler, scenario, withTimeline));
                return new Run(worlds.get(0)).play();
              });
    } catch (RuntimeException | AssertionError e) {
      var trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      violation = violation(worlds.get(0), trace.toString());
    }
    Timeline timeline = worlds.get(0).timeline;
    return new Result(worlds.get(0).tally, violation, timeline.upTo(timeline.length()));
  }

  /** Setting up and settling always go the same way, or a search would try every order of them. */
  private static Choices whileArmed(Choices choices, List<World> worlds) {
    return new Choices() {
      @Override
      public int pick(int options) {
        return worlds.get(0).hazards.isArmed() ? choices.pick(options) : 0;
      }

      @Override
      public boolean deviates(Deviation kind, double odds) {
        return choices.deviates(kind, odds);
      }
    };
  }

  private Optional<Violation> play() {
    setUp();
    world.timeline.start();
    world.hazards.arm(true);
    world.clients.start();
    if (!scheduler.await(world.clients::areDone, PATIENCE)) {
      return violation(world, "These calls never ended: " + world.clients.unfinished());
    }
    world.hazards.arm(false);
    count();
    // A little past it, so that the task of the last stall has shown what it was doing.
    scheduler.sleep(world.hazards.calmAt() - scheduler.now() + millis(1));
    return audit(History.Phase.RUNNING).or(this::settle).or(this::expire).or(this::judgeAlarms);
  }

  private void setUp() {
    Scenario scenario = world.scenario;
    world.hazards.arm(false);
    for (int i = 0; i < scenario.nodes(); i++) {
      world.members.add(new Member(world, i));
    }
    if (!scenario.has(Feature.YOUNG_LOG)) {
      scheduler.sleep(Limits.LONGEST_WINDOW);
    }
    if (!scenario.has(Feature.COLD)) {
      world.members.forEach(Member::getAllRows);
    }
    if (scenario.faults().contains(Fault.RESTART)) {
      world.servers.save();
    }
    addStats(-1);
  }

  /** Once recovery has had its time, every node is back and nothing stale is cached. */
  private Optional<Violation> settle() {
    boolean marksLeft = world.history.changes.stream().anyMatch(change -> !change.returned);
    scheduler.sleep(RECOVERY + (marksLeft ? Keepalive.MARK_LIFE.toNanos() : 0));
    for (Member node : world.living()) {
      NodeStats stats = node.freshet.stats();
      if (!stats.storeInUse() || stats.owedKeys() > 0) {
        return violation(world, node + " has not recovered: " + stats);
      }
    }
    if (world.history.batches.stream().anyMatch(batch -> !batch.keys.isEmpty())) {
      return violation(world, "Rows were left in the outbox.");
    }
    if (!world.follower.hasCaughtUp()) {
      return violation(world, "The follower has not caught up.");
    }
    return audit(History.Phase.SETTLED);
  }

  private Optional<Violation> judgeAlarms() {
    return world.scenario.has(Feature.AUDIT)
        ? world.alarms.check().flatMap(what -> violation(world, what))
        : Optional.empty();
  }

  private Optional<Violation> expire() {
    if (!checker.needsExpiry()) {
      return Optional.empty();
    }
    scheduler.sleep(Member.TTL.toNanos() + RECOVERY);
    return audit(History.Phase.EXPIRED);
  }

  /** Reads everything on every node, then checks all reads so far. */
  private Optional<Violation> audit(History.Phase phase) {
    world.history.phase = phase;
    for (Member node : world.living()) {
      try {
        // From the outside in, since reloading what a value rests on would hide that it is stale.
        for (int depth = 2; depth > 0 && node.reports.stats().loads() > 0; depth--) {
          new Operation.GetReport(depth).run(node);
        }
        node.read(node::getAllRows);
      } catch (LoadTimeoutException e) {
        // It waited for a lease that a fault left behind, which has expired by the next audit.
        if (phase != History.Phase.RUNNING) {
          throw e;
        }
      }
    }
    return checker.check();
  }

  private void count() {
    Tally tally = world.tally;
    tally.schedules = 1;
    tally.faultSchedules = Math.min(1, world.hazards.struck());
    addStats(1);
    for (Change change : world.history.changes) {
      if (change.committed.isBefore(change.writer.died)
          && change.writer.died.isBefore(change.ended)) {
        tally.count(Sight.DEATH_AFTER_COMMIT);
      }
    }
  }

  /** Called with either sign, so that only what happens among the hazards counts. */
  private void addStats(int sign) {
    for (Member node : world.members) {
      CacheStats rows = node.rows.stats();
      CacheStats reports = node.reports.stats();
      world.tally.add(Sight.NEAR_HIT, sign * rows.nearHits());
      world.tally.add(Sight.STORE_HIT, sign * rows.storeHits());
      world.tally.add(Sight.NESTED_HIT, sign * (reports.nearHits() + reports.storeHits()));
      world.tally.add(Sight.MARKED_MISS, sign * rows.markedMisses());
      world.tally.add(Sight.REFRESH, sign * rows.refreshes());
      world.tally.add(Sight.EXPIRED_VALUE_SERVED, sign * rows.expiredServed());
    }
  }

  private static Optional<Violation> violation(World world, String what) {
    return Optional.of(new Violation(what, world.timeline.upTo(world.timeline.length())));
  }
}
