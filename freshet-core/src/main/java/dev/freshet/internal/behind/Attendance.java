package dev.freshet.internal.behind;

import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Keepalive;
import java.time.Duration;
import java.util.Set;

/** Which releases are running, by the formats of their values. Thread-safe. */
final class Attendance {
  /** Outlasts a pause or a reconnection. A flush has to outlast it, when a release is gone. */
  private static final Duration STAY = Duration.ofSeconds(15);

  private final Line line;
  private final long format;
  private Set<Long> formats = Set.of();
  private long heardAt;
  private long unsureUntil = Clock.LONG_AGO;

  Attendance(Line line, long format) {
    this.line = line;
    this.format = format;
    this.heardAt = line.node.clock().now();
  }

  /** Says that this node is there, and keeps its turn alive. */
  void attend(long turn) {
    Set<Long> present = line.call(queue -> queue.attend(format, turn, Keepalive.LEASE_LIFE, STAY));
    note(present, line.node.clock().now());
  }

  private synchronized void note(Set<Long> present, long now) {
    // What kept this node away may have kept the others, and they need time to come back.
    if (now - heardAt > Keepalive.LEASE_LIFE.toNanos()) {
      unsureUntil = now + STAY.toNanos();
    }
    heardAt = now;
    formats = present;
  }

  /** Whether a node that reads the format without loss may be running. */
  synchronized boolean mayInclude(long other) {
    return formats.contains(other) || heardAt < unsureUntil;
  }
}
