package dev.freshet.internal.node;

import dev.freshet.internal.node.Tenure.Sighting;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import java.time.Duration;
import java.util.List;

/** The writer's end of the bargain in {@link LogFollower}: how long a write has to wait. */
public final class WriteWait {
  /** Writers wait one part in this many longer, for clocks that run at different rates. */
  private static final int DRIFT_PARTS = 50;

  /** A claim makes other nodes' syncs write to the log, so a node that loses one holds back. */
  private static final long CLAIM_PERIOD = Duration.ofMillis(250).toNanos();

  private final Link link;
  private final Clock clock;
  private final LogFollower log;
  private final boolean shared;

  WriteWait(Link link, Clock clock, LogFollower log, boolean shared) {
    this.link = link;
    this.clock = clock;
    this.log = log;
    this.shared = shared;
  }

  /**
   * When no node can be serving a near copy from before an append that was answered by now. That is
   * a window after the last moment at which another node may have synced.
   */
  public long noticedEverywhereAt(List<Key> keys, Log.Tail appendedTo) {
    long now = clock.now();
    long since = log.tenure.firstSeen(appendedTo, now);
    long othersSyncedBy = now;
    Sighting mine = log.tenure.claim;
    if (shared && mine.identity() != Log.NONE && mine.identity() == appendedTo.soleReader()) {
      othersSyncedBy = mine.since();
      log.touchLocally(keys, Clock.LONG_AGO);
    } else if (appendedTo.identity() == Log.NONE || (shared && now - mine.since() > CLAIM_PERIOD)) {
      log.tenure.claimWanted = true;
      log.syncSoon();
    }
    // A node may still be relying on the log before this one, whose window nobody remembers.
    long lastLogForgottenAt = since + withDrift(LogFollower.MAX_WINDOW);
    return Math.max(othersSyncedBy + withDrift(appendedTo.window()), lastLogForgottenAt);
  }

  /** When no node can still rely on a sync, if the store failed for all as it did for this one. */
  public long outageNoticedEverywhereAt() {
    return link.openedAt() + withDrift(LogFollower.MAX_WINDOW);
  }

  private static long withDrift(Duration window) {
    return window.toNanos() + window.toNanos() / DRIFT_PARTS;
  }
}
