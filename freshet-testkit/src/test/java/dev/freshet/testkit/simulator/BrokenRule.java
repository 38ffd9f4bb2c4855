package dev.freshet.testkit.simulator;

/** A rule of the protocol, and the edit to one source file that breaks it. */
enum BrokenRule {
  NO_LEASE_CHECK(
      Workload.PLAIN,
      "internal/store/EmbeddedStore",
      "isLease(held, fill.expected())",
      "!(held instanceof Mark)"),
  NO_WAIT(
      Workload.PLAIN,
      "internal/write/Courier",
      "node.clock().sleepThroughInterrupts(noticedAt);",
      ""),
  NO_NEAR_ADMISSION_CHECK(
      Race.SYNC_DURING_A_LOAD,
      "internal/read/Loading",
      "request.position)",
      "node.log().position())"),
  NO_REPAIR(
      Workload.PLAIN,
      "internal/store/EmbeddedStore",
      "return mark.without(writer, now);",
      "return mark.has(writer, now) ? mark.without(writer, now) : held;"),
  CLOSE_HALVES_SWAPPED(
      Race.SNAPSHOT_BETWEEN_THE_HALVES_OF_CLOSE,
      "spi/Store",
      "Log.Tail log = append(keys.stream().map(Key::closing).toList()); boolean repaired = unmark(keys, writer);",
      "boolean repaired = unmark(keys, writer); Log.Tail log = append(keys.stream().map(Key::closing).toList());"),
  SYNC_STAMPED_AT_REPLY(
      Workload.PLAIN,
      "internal/node/LogFollower",
      "syncedAt = sync.sentAt;",
      "syncedAt = clock.now();"),
  DUE_A_WINDOW_AFTER_THE_SYNC_THAT_FOUND_IT(
      Workload.PLAIN, "internal/node/LogFollower", "syncedAt + window", "sync.sentAt + window"),
  /** Glances are the store's job, so this edits the simulated one. */
  GLANCE_PAST_A_CLAIM(
      Race.GLANCE_AFTER_ANOTHER_NODES_CLAIM, "testkit/simulator/NodeStore", "|| claimed", ""),
  JOINS_OLDER_FLIGHT(
      Workload.TAGS, "internal/read/Flights", "joined = request.seenFlight;", "joined = true;"),
  OFFER_AFTER_ANOTHER_WRITE(
      Workload.PLAIN,
      "internal/transaction/Witness",
      "== RECORDS_PER_WRITE",
      ">= RECORDS_PER_WRITE"),
  PUT_AFTER_ANOTHER_COMMIT(
      Race.TWO_WRITERS_THAT_COMMIT_AND_THEN_PUT,
      "internal/transaction/LastCommit",
      "return false;",
      ""),
  ROLLBACK_FORGETS_AN_EARLIER_COMMIT(
      Workload.PLAIN,
      "internal/transaction/WatchedSession",
      "if (!orphans.isEmpty())",
      "if (false)"),
  NO_ROWS_FOR_LATE_KEYS(
      Workload.CUT_OFF,
      "internal/transaction/Backstop",
      "connection.add(batch, wideTags, DELAY);",
      "if (false) connection.add(batch, wideTags, DELAY);"),
  LATE_KEYS_TRUST_A_COMMIT_IN_DOUBT(
      Workload.PLAIN,
      "internal/transaction/Backstop",
      ".finish(outcome)",
      ".finish(Outcome.COMMITTED)"),
  NO_OLD_VIEW_CHECK(Workload.PLAIN, "internal/read/Stamping", "if (inSnapshot)", "if (false)"),
  /** Epochs are the store's job, so this edits the simulated one. */
  NO_EPOCH(Workload.PLAIN, "testkit/simulator/Shard", "data.flush();", ""),
  NO_OUTBOX_WAIT(
      Workload.CUT_OFF, "internal/write/Write", "port.relay.awaitDelivery(batch, port.via);", ""),
  NO_DRAIN_BEFORE_REJOINING(
      Workload.CUT_OFF, "internal/write/Recovery", "relay.drain();", "if (false) relay.drain();"),
  NO_WATCHDOG(
      Workload.CUT_OFF, "internal/write/Invalidator", "new Watchdog(node, relays).beat();", ""),
  NO_TAG_CHECK(
      Workload.TAGS,
      "internal/read/Lookup",
      "fetched.getOrDefault(stamp.key(), stamp.token())",
      "stamp.token()"),
  NO_LATE_TAG_CHECK(Workload.TAGS, "internal/read/Stamping", "late.add(tag);", ""),
  /** The follower's rules are those of freshet-cdc, so this edits their model. */
  NO_WAIT_UNTIL_VISIBLE(
      Workload.RAW_WRITES,
      "testkit/simulator/ModelFollower",
      "() -> isVisible(change), Scheduler.FOREVER",
      "() -> true, Scheduler.FOREVER"),
  NO_GRACE_BEFORE_REJOINING(
      Workload.OUTAGE, "internal/write/Recovery", "rejoinAfter(grace,", "rejoinAfter(0,"),
  NO_WAIT_FOR_A_LOST_LOG(
      Workload.PLAIN, "internal/node/WriteWait", "since + withDrift(LogFollower.MAX_WINDOW)", "0"),
  OPEN_HALVES_SWAPPED(
      Race.READ_BETWEEN_THE_HALVES_OF_OPEN,
      "spi/Store",
      "mark(keys, writer, ttl); return append(keys);",
      "var t = append(keys); mark(keys, writer, ttl); return t;"),
  NO_WAIT_AFTER_REPAIR(
      Race.NEAR_HIT_AFTER_A_REPAIR,
      "internal/write/Write",
      "if (closed.repaired())",
      "if (closed.repaired() && !opened)"),
  NO_LIMIT_ON_A_VIEWS_AGE(
      Race.SNAPSHOT_THAT_OUTLIVES_A_DEAD_WRITERS_MARK, "internal/read/Stamping", "!young ||", "");

  /** The {@link Workload} or {@link Race} in which the rule matters most. */
  final Enum<?> where;

  final String file;
  final String intact;
  final String broken;

  BrokenRule(Enum<?> where, String file, String intact, String broken) {
    this.where = where;
    this.file = file;
    this.intact = intact;
    this.broken = broken;
  }
}
