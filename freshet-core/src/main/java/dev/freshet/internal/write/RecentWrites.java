package dev.freshet.internal.write;

import dev.freshet.internal.node.Clock;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * This node's latest writes and deliveries, to be delivered again on a new epoch. They may have
 * gone to a primary that other nodes had already left.
 */
final class RecentWrites {
  private static final int MAX_KEYS = 10_000;
  private static final long MAX_AGE = Duration.ofSeconds(30).toNanos();

  private record Written(Key key, long at) {}

  private final Clock clock;
  private final Deque<Written> writes = new ArrayDeque<>();

  RecentWrites(Clock clock) {
    this.clock = clock;
  }

  void add(List<Key> keys) {
    long now = clock.now();
    synchronized (this) {
      for (Key key : keys) {
        if (writes.size() == MAX_KEYS) {
          writes.removeFirst();
        }
        writes.addLast(new Written(key, now));
      }
    }
  }

  /** Forgets them too: delivering them adds them again. */
  synchronized List<Key> take() {
    // From the last write, since a node that then went idle hears of the epoch only much later.
    long oldest = writes.isEmpty() ? 0 : writes.getLast().at() - MAX_AGE;
    List<Key> keys =
        writes.stream().filter(write -> write.at() >= oldest).map(Written::key).toList();
    writes.clear();
    return keys;
  }
}
