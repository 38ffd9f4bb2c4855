package dev.freshet.testkit.simulator;

/** What can break, besides any task's being slow at any point. */
enum Fault {
  EVICTION(Site.ANYWHERE),
  LOG_EVICTION(Site.ANYWHERE),
  FLUSH(Site.ANYWHERE),
  /** A shard comes back from a snapshot taken at the start. */
  RESTART(Site.ANYWHERE),
  /** A shard's replica takes over, without the last write and all that followed. */
  FAILOVER(Site.ANYWHERE),
  /** A failover after which one node stays with the old primary for a time. */
  TWO_PRIMARIES(Site.ANYWHERE),
  /** One key, or the log, moves to the other shard. */
  MIGRATION(Site.ANYWHERE),
  /** One node cannot reach the store for a time. */
  CUT_LINK(Site.ANYWHERE),
  /** No node can. */
  OUTAGE(Site.ANYWHERE),
  /** One node's next query of the outbox takes its time. */
  SLOW_OUTBOX(Site.ANYWHERE),
  PAUSE(Site.ANYWHERE),
  DEATH(Site.ANYWHERE),
  LOST_REQUEST(Site.STEP),
  LOST_REPLY(Site.STEP),
  /** The step fails, and runs afterwards. */
  LATE_STEP(Site.STEP),
  FAILED_COMMIT(Site.COMMIT),
  /** The commit's outcome is unknown. It took effect, or never will. */
  UNKNOWN_COMMIT(Site.COMMIT),
  /** The commit's outcome is unknown, and it takes effect later. */
  LATE_COMMIT(Site.COMMIT),
  FAILED_LOAD(Site.LOAD),
  FAILED_OUTBOX_QUERY(Site.OUTBOX);

  /** Where a fault strikes. A site that a run passes rarely has a greater weight. */
  enum Site {
    ANYWHERE(1),
    STEP(2),
    COMMIT(10),
    LOAD(5),
    OUTBOX(1);

    final double weight;

    Site(double weight) {
      this.weight = weight;
    }
  }

  final Site site;

  Fault(Site site) {
    this.site = site;
  }
}
