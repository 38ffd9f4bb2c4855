package dev.freshet.testkit.simulator;

/** A documented reason why a read may return an old value. {@link Limits} says exactly when. */
enum Limit {
  CUT_OFF_WRITER(false),
  SLOW_POLL(false),
  /** The writer never returned, and its outbox rows are on their way. */
  ROWS_ON_THEIR_WAY(false),
  /** No mark covered a commit of unknown outcome, which the writer has yet to repair. */
  LATE_COMMIT(false),
  TWO_PRIMARIES(false),
  LAGGING_SOURCE(false),
  DEAD_WRITER_WITHOUT_MARK(true),
  VERY_LATE_COMMIT(true),
  LOST_ON_OLD_PRIMARY(true),
  LOST_LAG_GUARD(true);

  /** Whether only the TTL ends it. The others must be over once the run has settled. */
  final boolean lastsUntilTtl;

  Limit(boolean lastsUntilTtl) {
    this.lastsUntilTtl = lastsUntilTtl;
  }
}
