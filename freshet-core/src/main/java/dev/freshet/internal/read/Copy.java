package dev.freshet.internal.read;

import dev.freshet.internal.node.LogFollower;
import dev.freshet.internal.value.Frozen;
import dev.freshet.spi.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's copy of a stored entry, good until it expires or the log names anything it rests on. */
final class Copy<V> {
  final Key key;
  final long token;
  final List<Stamp> stamps;
  final long expiresAt;

  /** Null if the row is absent. */
  final @Nullable Frozen<V> frozen;

  /** The value if it is immutable, one pointer closer for the near hit. */
  final @Nullable V shared;

  /** From when reads may start a refresh; the expiry, if the cache has none. */
  final long refreshFrom;

  final long loadNanos;

  /** The TTL that it was given, or zero. See {@link Header}. */
  final long life;

  /** What the loader was asked for, if the cache is audited. Set before the copy is shared. */
  @Nullable Object usersKey;

  /** The key's hash and the stamps', side by side so that a check follows no pointers. */
  private final long[] hashes;

  /** Nothing that it rests on was touched up to here. A lost update only costs a second check. */
  private volatile long checkedAt;

  /** The node's position when a read last went for a newer value. Racy, like the next. */
  long renewedAt;

  /** When the eviction policy last heard of a hit. Racy: a lost update only repeats the news. */
  long usedAt;

  /** The position is the node's from before the step that showed the entry to be unmarked. */
  Copy(
      Key key,
      long token,
      Header header,
      @Nullable Frozen<V> frozen,
      long expiresAt,
      long position) {
    this.key = key;
    this.token = token;
    this.stamps = header.stamps();
    this.frozen = frozen == null ? null : frozen.compact();
    this.shared = frozen == null ? null : frozen.shared();
    this.expiresAt = expiresAt;
    this.loadNanos = header.load();
    this.life = header.life();
    this.refreshFrom = expiresAt - Refresher.longestLead(header.life(), header.load());
    this.checkedAt = position;
    this.hashes = new long[stamps.size() + 1];
    for (int i = 0; i < stamps.size(); i++) {
      hashes[i] = stamps.get(i).key().hash();
    }
    hashes[stamps.size()] = key.hash();
  }

  /** Whether no write that the node knows of has reached it. */
  boolean isUntouched(LogFollower log) {
    long position = log.position();
    long since = checkedAt;
    if (since == position) {
      return true;
    }
    for (long hash : hashes) {
      if (log.touchedSince(hash, since)) {
        return false;
      }
    }
    checkedAt = position;
    return true;
  }

  /** Whether no write that may have returned has reached it. Not enough for a loader's input. */
  boolean isStillLegal(LogFollower log, long readStart) {
    long since = checkedAt;
    for (long hash : hashes) {
      if (log.dueSince(hash, since, readStart)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a write to it has closed since a read last went for a newer value. */
  boolean isWorthRenewing(LogFollower log) {
    long since = Math.max(checkedAt, renewedAt);
    for (long hash : hashes) {
      if (log.closedSince(hash, since)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the entry itself has been dropped, as against a tag or an input of it. */
  boolean wasDropped(LogFollower log) {
    return log.touchedSince(key.hash(), checkedAt);
  }
}
