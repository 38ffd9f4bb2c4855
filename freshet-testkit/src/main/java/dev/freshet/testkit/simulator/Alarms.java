package dev.freshet.testkit.simulator;

import dev.freshet.internal.node.Keepalive;
import dev.freshet.monitor.Event;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges the audit, in a scenario that has {@link Feature#AUDIT}. */
final class Alarms {
  static final int CHECKS_PER_SECOND = 25;

  /** Short, so that second looks fall among the writes and faults. */
  static final Duration PATIENCE = Duration.ofMillis(100);

  private static final Duration TIME_TO_FIND = Duration.ofSeconds(1);

  /** Why an entry was rightly reported. */
  enum Cause {
    BYPASS,
    /** A write left it stale for longer than the patience, within a {@link Limit} or a stall. */
    OVERDUE_WRITE
  }

  private final World world;
  private @Nullable String falseAlarm;
  private boolean planted;

  Alarms(World world) {
    this.world = world;
  }

  void hear(Member node, Event.StaleEntry alarm) {
    world.timeline.note(() -> "the audit reports " + alarm);
    if (planted) {
      world.tally.count(Cause.BYPASS);
    } else if (world.history.changes.stream().anyMatch(this::isOverdue)) {
      world.tally.count(Cause.OVERDUE_WRITE);
    } else if (falseAlarm == null) {
      falseAlarm = "The audit on %s raised a false alarm: %s.".formatted(node, alarm);
    }
  }

  /** Stands for the audit's repair, which is a write that changes no row. */
  Change repair() {
    return new Change(
        world.members.get(0), world.scheduler.current(), world.history.now(), List.of());
  }

  private boolean isOverdue(Change change) {
    long due = change.committed.time() + PATIENCE.toNanos() * 98 / 100;
    if (change.committed.equals(History.Moment.NEVER) || due > world.scheduler.now()) {
      return false;
    }
    boolean prompt = change.returned && change.ended.time() < due && !change.degraded;
    boolean mayHaveMissed =
        !world.history.splits.isEmpty()
            || (world.scenario.sourceLags() && !world.history.losses.isEmpty());
    return !prompt || mayHaveMissed;
  }

  private static boolean cachesRows(Member node) {
    node.getAllRows();
    long misses = node.rows.stats().misses();
    node.getAllRows();
    return node.rows.stats().misses() == misses;
  }

  /** Ends a calm run: changes a cached row behind every node's back, and waits for the audit. */
  Optional<String> check() {
    List<Member> nodes = world.living();
    if (falseAlarm != null || nodes.isEmpty() || world.scenario.has(Feature.SHORT_TTL)) {
      return Optional.ofNullable(falseAlarm);
    }
    if (!cachesRows(nodes.get(0))) {
      world.scheduler.sleep(Keepalive.MARK_LIFE.toNanos()); // A fault has left a mark behind.
    }
    nodes.forEach(Member::getAllRows);
    planted = true;
    Change bypass = world.history.beginChange(nodes.get(0), List.of(0), false, List.of());
    world.database.commit(bypass);
    world.scheduler.sleep(TIME_TO_FIND.toNanos());
    boolean repaired = nodes.stream().allMatch(node -> node.getRow(0).version().change == bypass);
    return repaired && world.tally.of(Cause.BYPASS) > 0
        ? Optional.empty()
        : Optional.of("The audit missed a write that bypassed the cache.");
  }
}
