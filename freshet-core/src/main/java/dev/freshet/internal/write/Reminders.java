package dev.freshet.internal.write;

import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.Node;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Invalidations that are due later, kept in memory. */
final class Reminders {
  private static final long TICK = Duration.ofMillis(50).toNanos();

  private final Node node;
  private final Recovery recovery;

  private final NavigableMap<Long, Set<Key>> byTick = new TreeMap<>();
  private int size;
  private boolean ticking;

  Reminders(Node node, Recovery recovery) {
    this.node = node;
    this.recovery = recovery;
  }

  void add(Duration delay, Collection<Key> keys) {
    long tick = (node.clock().now() + delay.toNanos()) / TICK + 1;
    boolean wasTicking;
    synchronized (this) {
      Set<Key> due = byTick.computeIfAbsent(tick, unused -> new LinkedHashSet<>());
      for (Key key : keys) {
        size += due.add(size < Recovery.MAX_KEYS ? key : Keys.widen(key)) ? 1 : 0;
      }
      wasTicking = ticking;
      ticking = true;
    }
    if (!wasTicking) {
      node.environment().schedule(this::tick, TICK);
    }
  }

  /** Delivers everything now, which for a node that is closing is better than never. */
  void flush() {
    deliverUpTo(Long.MAX_VALUE);
  }

  private void tick() {
    deliverUpTo(node.clock().now() / TICK);
    boolean more;
    synchronized (this) {
      more = !byTick.isEmpty();
      ticking = more;
    }
    if (more) {
      node.environment().schedule(this::tick, TICK);
    }
  }

  private void deliverUpTo(long tick) {
    List<Key> keys = new ArrayList<>();
    synchronized (this) {
      NavigableMap<Long, Set<Key>> due = byTick.headMap(tick, true);
      due.values().forEach(keys::addAll);
      due.clear();
      size -= keys.size();
    }
    recovery.deliverOrOwe(keys);
  }
}
