package dev.freshet.testkit.simulator;

/** Something that has to be seen in a long run, or its passing would prove little. */
enum Sight {
  READ,
  WRITE,
  COMMIT,
  WRITE_ENDED,
  /** Half of an Open or Close on a sharded store. */
  HALF_STEP,
  /** A sync that travelled with another step. */
  GLANCE,
  NEAR_HIT,
  STORE_HIT,
  NESTED_HIT,
  MARKED_MISS,
  ABSENT_ROW,
  OWN_WRITE_READ,
  REPAIR,
  DEGRADED_WRITE,
  REFUSED_WRITE,
  DEATH_AFTER_COMMIT,
  OUTBOX_DELIVERY,
  REJOIN,
  /** The follower met a commit that was not yet visible. */
  EARLY_EVENT,
  FOLLOWER_REPLACED,
  REFRESH,
  EXPIRED_VALUE_SERVED,
  LOAD_TIMEOUT,
  REPLICA_LOAD,
  REPLICA_BEHIND
}
