package dev.freshet.internal.node;

import dev.freshet.spi.Log;

/** Since when this node has known the log, and since when it has been the log's sole reader. */
final class Tenure {
  /** A log's identity, or a claim's token, and a time by which it is known to have been there. */
  record Sighting(long identity, long since) {}

  private volatile Sighting log = new Sighting(Log.NONE, 0);
  volatile Sighting claim = new Sighting(Log.NONE, 0);

  /** Whether the next sync is to claim the sole reader's place. */
  volatile boolean claimWanted = true;

  /** Notes that the log is there now, and returns when it was first known to be. */
  long firstSeen(Log.Tail tail, long now) {
    Sighting last = log;
    if (last.identity() == tail.identity() && tail.identity() != Log.NONE) {
      return last.since();
    }
    log = new Sighting(tail.identity(), now);
    return now;
  }
}
