package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.SmallCase.A;
import static dev.freshet.testkit.simulator.SmallCase.B;
import static dev.freshet.testkit.simulator.SmallCase.update;
import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.testkit.simulator.Operation.Break;
import dev.freshet.testkit.simulator.Operation.Get;
import dev.freshet.testkit.simulator.Operation.GetReport;
import dev.freshet.testkit.simulator.Operation.InSnapshot;
import dev.freshet.testkit.simulator.Operation.Upon;
import dev.freshet.testkit.simulator.Update.Reach;
import dev.freshet.testkit.simulator.Update.Style;

/** The classic races, and each that the simulator has found, with a sign that the race was run. */
enum Race {
  LOAD_AGAINST_WRITE(Sight.DEATH_AFTER_COMMIT),
  NEAR_HIT_AGAINST_TWO_WRITERS(Sight.NEAR_HIT),
  NEAR_HIT_AFTER_A_REPAIR(Sight.REPAIR),
  SYNC_DURING_A_LOAD(Sight.NEAR_HIT),
  GLANCE_AFTER_ANOTHER_NODES_CLAIM(Sight.NEAR_HIT),
  READ_BETWEEN_THE_HALVES_OF_OPEN(Sight.MARKED_MISS),
  SNAPSHOT_BETWEEN_THE_HALVES_OF_CLOSE(Sight.MARKED_MISS),
  SNAPSHOT_THAT_OUTLIVES_A_DEAD_WRITERS_MARK(Sight.DEATH_AFTER_COMMIT),
  TAG_KNOWN_ONLY_AFTER_THE_LOAD(Sight.COMMIT),
  OWN_WRITE_TO_A_TAG_WITH_MAX_STALENESS(Sight.COMMIT),
  LOADER_THAT_SEES_TWO_VERSIONS_OF_A_TAG(Sight.NEAR_HIT),
  FAILED_OPEN_THAT_RUNS_BETWEEN_THE_HALVES_OF_CLOSE(Sight.REPAIR),
  WRITE_THAT_TIMES_OUT_AFTER_AN_OUTAGE(Sight.DEGRADED_WRITE),
  TWO_WRITERS_THAT_COMMIT_AND_THEN_PUT(Sight.STORE_HIT);

  private static final Operation READ = new Get(0);

  /** A near hit on the other row, which makes the node sync. */
  private static final Operation SYNC = new Get(1);

  final Sight sign;

  Race(Sight sign) {
    this.sign = sign;
  }

  SmallCase smallCase() {
    return switch (this) {
      case LOAD_AGAINST_WRITE ->
          new SmallCase(1, Feature.COLD)
              .client(A, update(0))
              .client(B, READ)
              .oneFaultOf(Fault.EVICTION, Fault.FAILOVER, Fault.DEATH);
      case NEAR_HIT_AGAINST_TWO_WRITERS ->
          new SmallCase(1).client(A, update(0)).then(B, READ).client(B, update(0)).client(B, READ);
      case NEAR_HIT_AFTER_A_REPAIR ->
          new SmallCase(1)
              .client(A, update(0))
              .then(B, READ)
              .clientAfter(9, B, READ)
              .oneFaultOf(Fault.EVICTION);
      case SYNC_DURING_A_LOAD ->
          new SmallCase(1, Feature.COLD)
              .client(B, READ)
              .then(B, READ)
              .clientAfter(1, A, update(0))
              .clientAfter(7, B, SYNC)
              .then(B, SYNC);
      case GLANCE_AFTER_ANOTHER_NODES_CLAIM ->
          new SmallCase(0, Feature.COLD)
              .client(B, READ)
              .then(B, READ)
              .clientAfter(1, B, READ)
              .clientAfter(300, A, update(1))
              .clientAfter(310, B, new Get(1))
              .clientAfter(311, A, update(0))
              .clientAfter(312, B, READ);
      case READ_BETWEEN_THE_HALVES_OF_OPEN ->
          new SmallCase(1, Feature.SHARDED)
              .client(A, update(0))
              .clientAfter(9, B, READ)
              .oneFaultOf(Fault.DEATH);
      case SNAPSHOT_BETWEEN_THE_HALVES_OF_CLOSE ->
          new SmallCase(2, Feature.SHARDED)
              .client(A, update(0))
              .clientAfter(1, B, SYNC)
              .then(B, new InSnapshot(0, new Upon(Sight.HALF_STEP, READ)));
      case SNAPSHOT_THAT_OUTLIVES_A_DEAD_WRITERS_MARK ->
          new SmallCase(1)
              .client(A, update(0))
              .clientAfter(1, B, SYNC)
              .then(B, new InSnapshot(millis(11_000), READ))
              .oneFaultOf(Fault.DEATH);
      case TAG_KNOWN_ONLY_AFTER_THE_LOAD ->
          new SmallCase(2, Feature.VALUE_TAGS, Feature.COLD)
              .client(A, update(0, Style.TRANSACTION, Reach.TAG))
              .client(B, READ);
      case OWN_WRITE_TO_A_TAG_WITH_MAX_STALENESS ->
          new SmallCase(1, Feature.MAX_STALENESS, Feature.KEY_TAGS)
              .client(A, READ)
              .then(A, update(0, Style.AROUND, Reach.TAG))
              .then(A, READ);
      case LOADER_THAT_SEES_TWO_VERSIONS_OF_A_TAG ->
          new SmallCase(1, Feature.EMBEDDED, Feature.KEY_TAGS)
              .client(A, update(0))
              .then(A, new GetReport(1))
              .clientAfter(1, A, update(1, Style.AROUND, Reach.TAG));
      case FAILED_OPEN_THAT_RUNS_BETWEEN_THE_HALVES_OF_CLOSE ->
          new SmallCase(2, Feature.SHARDED)
              .client(A, new Break(Fault.LATE_STEP, 0))
              .then(A, update(0))
              .clientAfter(0.5, B, new Upon(Sight.HALF_STEP, READ));
      case WRITE_THAT_TIMES_OUT_AFTER_AN_OUTAGE ->
          new SmallCase(0)
              .client(A, new Break(Fault.OUTAGE, millis(5)))
              .clientAfter(1, A, update(0))
              .clientAfter(1.2, A, SYNC)
              .clientAfter(1.5, B, SYNC)
              .then(B, new Upon(Sight.REJOIN, READ));
      case TWO_WRITERS_THAT_COMMIT_AND_THEN_PUT ->
          new SmallCase(1)
              .client(A, new CommitThenPut(0))
              .then(B, READ)
              .clientAfter(1, B, new CommitThenPut(0));
    };
  }
}
