package dev.freshet.testkit.simulator;

import dev.freshet.testkit.schedule.Choices.Deviation;
import dev.freshet.testkit.schedule.Task;
import dev.freshet.testkit.simulator.History.Span;
import dev.freshet.testkit.simulator.History.Split;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when tasks stall and faults strike, and carries out the faults that can strike anywhere.
 */
final class Hazards {
  private final World world;
  private final Scenario.Odds odds;
  private final Map<Fault.Site, List<Fault>> bySite = new EnumMap<>(Fault.Site.class);

  private boolean armed;
  private int struck;
  private long calmAt;

  Hazards(World world, Scenario scenario) {
    this.world = world;
    this.odds = scenario.odds();
    for (Fault fault : scenario.faults()) {
      bySite.computeIfAbsent(fault.site, site -> new ArrayList<>()).add(fault);
    }
  }

  void arm(boolean on) {
    armed = on;
    world.scheduler.preempting(on);
    world.scheduler.allowPauses(odds.lengths().toArray(Duration[]::new));
    world.scheduler.onPause(this::stalls);
  }

  boolean isArmed() {
    return armed;
  }

  int struck() {
    return struck;
  }

  /** When the last stall or fault so far will be over. */
  long calmAt() {
    return calmAt;
  }

  void lastsFor(long nanos) {
    calmAt = Math.max(calmAt, world.scheduler.now() + nanos);
  }

  /** A place where the task may stall, and anything may break. */
  void point() {
    point(1);
  }

  void point(double weight) {
    world.scheduler.point(weight * odds.stall());
    Fault fault = draw(Fault.Site.ANYWHERE, weight);
    if (fault != null) {
      inject(fault, () -> world.choices.pick(world.living()), this::anyLength);
    }
  }

  /** Returns the fault that the caller has to act out, if one strikes. */
  @Nullable Fault strike(Fault.Site site) {
    Fault fault = draw(site, site.weight);
    if (fault != null) {
      record(fault, "");
    }
    return fault;
  }

  /** Has something that was thought lost happen after all. */
  void later(Runnable event) {
    long delay = anyLength();
    lastsFor(delay);
    world.scheduler.newHost("late").startAfter(delay, "late " + world.scheduler.current(), event);
  }

  void inject(Fault fault, Supplier<Member> victim, Supplier<Long> length) {
    Servers servers = world.servers;
    switch (fault) {
      case EVICTION -> servers.evictAny().ifPresent(key -> record(fault, " of " + key));
      case LOG_EVICTION -> record(fault, servers.evictLog());
      case FLUSH -> record(fault, servers.anyShard().flush());
      case RESTART -> record(fault, servers.anyShard().restart());
      case FAILOVER -> record(fault, servers.anyShard().failOver());
      case MIGRATION -> servers.migrateAny().ifPresent(key -> record(fault, " of " + key));
      case OUTAGE -> outage(length.get());
      case LOST_REQUEST, LOST_REPLY, LATE_STEP -> {
        record(fault, ", at the next step");
        victim.get().wire.failNextStep(fault);
      }
      case DEATH -> kill(victim.get());
      default -> afflict(fault, victim.get(), length.get());
    }
  }

  private void outage(long nanos) {
    record(Fault.OUTAGE, " for " + Times.text(nanos));
    long now = world.scheduler.now();
    world.history.outages.add(new Span(now, now + nanos, null));
    world.members.forEach(node -> node.wire.cut(nanos));
    lastsFor(nanos);
  }

  private void afflict(Fault fault, Member node, long nanos) {
    if ((fault == Fault.TWO_PRIMARIES && world.scenario.has(Feature.SHARDED))
        || (fault == Fault.SLOW_OUTBOX && !world.scenario.has(Feature.OUTBOX))) {
      return;
    }
    record(fault, " of " + node + " for " + Times.text(nanos));
    node.troubled(nanos, null);
    long now = world.scheduler.now();
    switch (fault) {
      case CUT_LINK -> node.wire.cut(nanos);
      case SLOW_OUTBOX -> node.nextPollTakes = nanos;
      case TWO_PRIMARIES -> {
        world.history.splits.add(new Split(node, now, now + nanos));
        node.wire.stayWith(world.servers.anyShard().split(), nanos);
      }
      default -> {
        node.pauses.add(new Span(now, now + nanos, null));
        node.host.pause(nanos);
      }
    }
  }

  private void kill(Member node) {
    if (world.living().size() > 1) {
      record(Fault.DEATH, " of " + node);
      node.died = world.history.now();
      world.clients.leave(node);
      world.follower.leave(node);
      node.host.kill();
    }
  }

  private @Nullable Fault draw(Fault.Site site, double weight) {
    if (!armed || struck >= odds.maxFaults()) {
      return null;
    }
    List<Fault> faults = bySite.get(site);
    boolean strikes =
        faults != null && world.choices.deviates(Deviation.FAULT, weight * odds.fault());
    return faults != null && strikes ? world.choices.pick(faults) : null;
  }

  private long anyLength() {
    return world.choices.pick(odds.lengths()).toNanos();
  }

  private void record(Fault fault, String detail) {
    struck++;
    world.tally.count(fault);
    world.timeline.note(() -> "FAULT: " + Timeline.words(fault) + detail);
  }

  private void stalls(long nanos) {
    Task task = world.scheduler.current();
    world.timeline.note(() -> "stalls for " + Times.text(nanos));
    for (Member node : world.members) {
      if (node.host == task.host()) {
        node.troubled(nanos, task);
      }
    }
  }
}
