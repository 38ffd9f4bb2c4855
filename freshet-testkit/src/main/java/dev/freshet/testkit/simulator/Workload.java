package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Feature.CHANGE_CAPTURE;
import static dev.freshet.testkit.simulator.Feature.EMBEDDED;
import static dev.freshet.testkit.simulator.Feature.FENCED_REPLICA;
import static dev.freshet.testkit.simulator.Feature.HOLD_FILLS;
import static dev.freshet.testkit.simulator.Feature.INVALIDATE_AGAIN;
import static dev.freshet.testkit.simulator.Feature.KEY_TAGS;
import static dev.freshet.testkit.simulator.Feature.LOADER_TAGS;
import static dev.freshet.testkit.simulator.Feature.LOAD_TIMEOUT;
import static dev.freshet.testkit.simulator.Feature.MAX_STALENESS;
import static dev.freshet.testkit.simulator.Feature.NARROW_GATE;
import static dev.freshet.testkit.simulator.Feature.OUTBOX;
import static dev.freshet.testkit.simulator.Feature.REFRESH_AHEAD;
import static dev.freshet.testkit.simulator.Feature.REFUSE_DEGRADED;
import static dev.freshet.testkit.simulator.Feature.RELOAD;
import static dev.freshet.testkit.simulator.Feature.SHARDED;
import static dev.freshet.testkit.simulator.Feature.SHORT_TTL;
import static dev.freshet.testkit.simulator.Feature.STALE_IF_ERROR;
import static dev.freshet.testkit.simulator.Feature.VALUE_TAGS;
import static dev.freshet.testkit.simulator.Feature.VERSIONS;

import dev.freshet.testkit.schedule.Choices;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A family of scenarios, each of which follows from a seed. Seeds take the workloads in turn. */
enum Workload {
  /** Leases, marks and the log, on one server. */
  PLAIN(plan -> plan.maybe(OUTBOX).anyFaults().mix()),

  /** The same with each key, and each half of Open and Close, going separately. */
  SHARDS(plan -> plan.with(SHARDED).maybe(OUTBOX).anyFaults().mix()),

  /** One write and a few reads, which stall so often that orders of many steps come up. */
  DUEL(
      plan ->
          plan.maybe(SHARDED, KEY_TAGS, VALUE_TAGS)
              .faults(Fault.EVICTION, Fault.LOG_EVICTION, Fault.LATE_STEP, Fault.DEATH)
              .withReports()
              .duel()),

  /** One node, whose writers wait for nobody. */
  SINGLE_NODE(
      plan ->
          plan.with(EMBEDDED)
              .maybe(KEY_TAGS, VALUE_TAGS, MAX_STALENESS)
              .faults(
                  Fault.EVICTION,
                  Fault.PAUSE,
                  Fault.UNKNOWN_COMMIT,
                  Fault.LATE_COMMIT,
                  Fault.FAILED_LOAD)
              .withReports()
              .mix()),

  /** Tags of each origin, and {@code invalidateAll}. */
  TAGS(
      plan ->
          plan.oneOf(KEY_TAGS, VALUE_TAGS, LOADER_TAGS).maybe(SHARDED, OUTBOX).anyFaults().mix()),

  /** Loaders that read other caches. */
  NESTED(plan -> plan.maybe(SHARDED, KEY_TAGS, VALUE_TAGS, OUTBOX).anyFaults().withReports().mix()),

  /** Values that expire, and are refreshed, reloaded or served after that. */
  EXPIRY(
      plan ->
          plan.with(SHORT_TTL)
              .oneOf(REFRESH_AHEAD, STALE_IF_ERROR, RELOAD)
              .maybe(REFRESH_AHEAD, STALE_IF_ERROR, LOAD_TIMEOUT, SHARDED, KEY_TAGS, VALUE_TAGS)
              .anyFaults()
              .faults(Fault.FAILED_LOAD)
              .withReports()
              .spreadOut()
              .mix()),

  /** Caches that allow for staleness, and loads from a replica. */
  LAG(
      plan ->
          plan.oneOf(MAX_STALENESS, FENCED_REPLICA, HOLD_FILLS, INVALIDATE_AGAIN, VERSIONS)
              .maybe(SHARDED, OUTBOX, KEY_TAGS)
              .anyFaults()
              .withReports()
              .spreadOut()
              .mix()),

  /** Writes that bypass Freshet, and may be in the change log before they are visible. */
  RAW_WRITES(
      plan ->
          plan.with(CHANGE_CAPTURE)
              .maybe(SHARDED, KEY_TAGS, VALUE_TAGS, OUTBOX)
              .anyFaults()
              .faults(Fault.DEATH)
              .withReports()
              .mix()),

  /** Writes during an outage of the whole store, and reads around its end. */
  OUTAGE(
      plan ->
          plan.maybe(OUTBOX, SHARDED, NARROW_GATE, REFUSE_DEGRADED)
              .anyFaults()
              .after(Fault.OUTAGE)),

  /** A writer that is cut off from a store that the others reach, or reach again. */
  CUT_OFF(
      plan ->
          plan.with(OUTBOX)
              .maybe(SHARDED, KEY_TAGS)
              .anyFaults()
              .faults(Fault.DEATH)
              .after(Fault.CUT_LINK));

  @SuppressWarnings("ImmutableEnumChecker") // The recipes keep no state.
  private final Consumer<Plan> recipe;

  Workload(Consumer<Plan> recipe) {
    this.recipe = recipe;
  }

  static Workload of(long seed) {
    return values()[Math.floorMod(seed, values().length)];
  }

  /** Those of the seeds below the bound that give this workload. */
  LongStream seedsBelow(long bound) {
    return LongStream.range(0, bound).filter(seed -> of(seed) == this);
  }

  Scenario scenario(Choices choices) {
    var plan = new Plan(choices);
    recipe.accept(plan);
    return plan.scenario();
  }
}
