package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import dev.freshet.testkit.schedule.Route;
import dev.freshet.testkit.simulator.History.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One node's connection to the store. Every step on it goes to one shard. */
final class Wire implements Route {
  static final long TIMEOUT = millis(500);

  private static final Set<String> HALVES = Set.of("mark", "unmark", "append");

  private final World world;
  private final Member node;
  private final Map<Shard, Integer> epochs = new HashMap<>();

  private long cutUntil;
  private @Nullable Fault planned;
  private @Nullable Shard oldPrimary;
  private long splitUntil;
  private long epochChanges;

  Wire(World world, Member node) {
    this.world = world;
    this.node = node;
  }

  void cut(long nanos) {
    node.cuts.add(new Span(world.scheduler.now(), world.scheduler.now() + nanos, null));
    cutUntil = Math.max(cutUntil, world.scheduler.now() + nanos);
  }

  void stayWith(Shard replaced, long nanos) {
    oldPrimary = replaced;
    splitUntil = world.scheduler.now() + nanos;
  }

  void failNextStep(Fault fault) {
    planned = fault;
  }

  long epochChanges() {
    return epochChanges;
  }

  @Override
  public <T> T send(Step<T> step) {
    world.hazards.point();
    if (world.scheduler.now() < cutUntil) {
      throw failure(step, false);
    }
    Fault fault = planned != null ? planned : world.hazards.strike(Fault.Site.STEP);
    planned = null;
    if (fault == null) {
      T answer = arrive(step, true);
      world.hazards.point();
      return answer;
    }
    node.troubled(TIMEOUT, null);
    if (fault == Fault.LOST_REPLY) {
      arrive(step, false);
    } else if (fault == Fault.LATE_STEP) {
      world.hazards.later(() -> arrive(step, false));
    }
    throw failure(step, world.choices.pick(2) == 1);
  }

  private <T> T arrive(Step<T> step, boolean answered) {
    boolean ofLog = step.keys().isEmpty() || step.name().equals("append");
    Shard primary = world.servers.shardOf(ofLog ? Servers.LOG : step.keys().get(0));
    Shard shard = oldPrimary != null && world.scheduler.now() < splitUntil ? oldPrimary : primary;
    T answer = shard.run(step);
    if (HALVES.contains(step.name())) {
      world.tally.count(Sight.HALF_STEP);
    }
    world.timeline.note(
        () -> step.name() + (step.keys().isEmpty() ? "" : " " + step.keys()) + describe(answer));
    if (answered) {
      Integer last = epochs.put(primary, shard.epoch());
      epochChanges += last == null || last == shard.epoch() ? 0 : 1;
    }
    return answer;
  }

  /** A broken connection shows at once. A silent one takes the timeout. */
  private StoreException failure(Step<?> step, boolean passing) {
    if (!passing && world.choices.pick(2) == 1) {
      world.scheduler.sleep(TIMEOUT);
    }
    if (world.hazards.isArmed() && !step.keys().contains(Keys.ALL_TAGS)) {
      world.timeline.note(() -> step.name() + " " + step.keys() + " fails");
    }
    return new StoreException(
        passing ? StoreException.Kind.TRANSIENT : StoreException.Kind.UNAVAILABLE,
        "Simulated.",
        null);
  }

  private static String describe(Object answer) {
    if (answer instanceof List<?> list && list.get(0) instanceof Entry) {
      return list.stream().map(Wire::describeEntry).collect(Collectors.joining(", ", ": ", ""));
    } else if (answer instanceof Log.Page page) {
      return page.complete() ? ": " + page.hashes().length + " records" : ": a new log";
    }
    boolean repaired =
        answer.equals(true) || (answer instanceof Store.Closed closed && closed.repaired());
    return repaired ? ": repaired" : "";
  }

  private static String describeEntry(Object entry) {
    return entry instanceof Entry.Value value
        ? "value %03x".formatted(value.token() & 0xfff)
        : entry.getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }
}
