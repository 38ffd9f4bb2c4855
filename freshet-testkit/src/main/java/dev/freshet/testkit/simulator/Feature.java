package dev.freshet.testkit.simulator;

/** Something about a scenario's application. With none, warm nodes share one server. */
enum Feature {
  /** One node, whose store is not shared. */
  EMBEDDED,
  /** Two shards, on which each key of a step, and each half of Open and Close, runs apart. */
  SHARDED,
  THIRD_NODE,
  /** Nothing is cached at the start. */
  COLD,
  /** The log is new, so that writers still wait for the longest window that any log may have. */
  YOUNG_LOG,
  /** The first node's clock gains 0.9%, and the others lose as much. */
  DRIFT,
  /** The last node has no near tier. */
  NO_NEAR_TIER,
  BULK_LOADER,
  /** During an outage, a node runs one load at a time. */
  NARROW_GATE,
  REFUSE_DEGRADED,
  OUTBOX,
  /** With an outbox, healthy writes get rows too. */
  ROW_PER_WRITE,
  /** A follower delivers every commit, and some writes leave it all to that. */
  CHANGE_CAPTURE,
  KEY_TAGS,
  VALUE_TAGS,
  LOADER_TAGS,
  SHORT_TTL,
  REFRESH_AHEAD,
  STALE_IF_ERROR,
  LOAD_TIMEOUT,
  RELOAD,
  MAX_STALENESS,
  /** Both caches are audited, and the run ends with a write that bypasses them. */
  AUDIT,
  /** Loads use the replica if it has replayed what the primary had when they began. */
  FENCED_REPLICA,
  /** This and the next two: loads use the replica with no fence, and the cache makes up for it. */
  HOLD_FILLS,
  INVALIDATE_AGAIN,
  VERSIONS
}
