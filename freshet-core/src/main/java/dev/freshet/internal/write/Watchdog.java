package dev.freshet.internal.write;

import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Node;
import java.time.Duration;
import java.util.List;

/**
 * Keeps a node that was paused from trusting the store until it has drained the outboxes, since
 * degraded writers may have stopped waiting for it. The heartbeat never touches the database, so a
 * slow database does not switch the cache off.
 */
final class Watchdog {
  static final long LONGEST_PAUSE = Duration.ofMillis(400).toNanos();

  private final Node node;
  private final List<OutboxRelay> relays;

  private long lastBeat;
  private long awakeSince = Clock.LONG_AGO;

  Watchdog(Node node, List<OutboxRelay> relays) {
    this.node = node;
    this.relays = relays;
    this.lastBeat = node.clock().now();
  }

  void beat() {
    long now = node.clock().now();
    if (now - lastBeat >= LONGEST_PAUSE) {
      awakeSince = now;
    }
    lastBeat = now;
    long since = awakeSince;
    boolean drained = relays.stream().allMatch(relay -> relay.drainedFrom() >= since);
    node.link().vouchUntil(drained ? now + LONGEST_PAUSE : Clock.LONG_AGO);
    if (!node.link().isClosed()) {
      node.environment().schedule(this::beat, OutboxRelay.POLL_PERIOD);
    }
  }
}
