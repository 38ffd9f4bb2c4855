package dev.freshet.internal.write;

import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.Node;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Holds the keys that this node owes the store, and brings the node back after an outage: probe,
 * deliver what it owes, give other nodes time to do the same, drain the outboxes, and only then
 * trust the store.
 */
final class Recovery {
  /** Past this many, keys are owed as the wide tags that cover them. */
  static final int MAX_KEYS = 100_000;

  private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  private final Node node;
  private final Courier courier;
  private final List<OutboxRelay> relays;

  /** Long enough for another node's probe to time out, and its next one to deliver. */
  private final long grace;

  private Set<Key> owed = new LinkedHashSet<>();
  private Set<Key> inDelivery = Set.of();

  Recovery(Node node, Courier courier, List<OutboxRelay> relays) {
    this.node = node;
    this.courier = courier;
    this.relays = relays;
    this.grace = node.timeout().toNanos() + 2 * LONGEST_PAUSE;
  }

  /** Takes on the keys. The node uses no tier until they are delivered. */
  void owe(List<Key> keys, StoreException cause) {
    node.log().touchLocally(keys, Clock.LONG_AGO);
    add(keys);
    // After adding, so that a rejoin either delivers these keys or finds its ticket void.
    node.link().fail(cause);
  }

  void deliverOrOwe(List<Key> keys) {
    try {
      courier.deliver(keys);
    } catch (StoreException e) {
      owe(keys, e);
    }
  }

  synchronized int owedKeys() {
    return owed.size() + inDelivery.size();
  }

  /** Starts the one chain of attempts that runs until the link is trusted or closed. */
  void start() {
    node.environment().schedule(() -> attempt(FIRST_PAUSE), 0);
  }

  private void attempt(long pause) {
    if (node.link().isClosed()) {
      return;
    }
    try {
      rejoinAfter(grace, reconnect());
    } catch (RuntimeException e) {
      retryAfter(pause);
    }
  }

  /** Looks up now and then: a key that comes to be owed meanwhile must beat the others' grace. */
  private void rejoinAfter(long wait, long ticket) {
    if (!node.link().isReachable()) {
      retryAfter(FIRST_PAUSE);
    } else if (wait > 0) {
      long slice = Math.min(wait, LONGEST_PAUSE);
      node.environment().schedule(() -> rejoinAfter(wait - slice, ticket), slice);
    } else {
      rejoin(ticket);
    }
  }

  private void rejoin(long ticket) {
    try {
      for (OutboxRelay relay : relays) {
        relay.drain();
      }
      node.log().syncNow();
      if (node.link().trust(ticket)) {
        return;
      }
    } catch (StoreException e) {
      // Still the same outage, which has been reported.
    } catch (SQLException | RuntimeException e) {
      node.reporter().report(new Event.BackgroundFailure("drain the outbox", e));
    }
    retryAfter(FIRST_PAUSE);
  }

  private void retryAfter(long pause) {
    node.environment().schedule(() -> attempt(Math.min(2 * pause, LONGEST_PAUSE)), pause);
  }

  /** One last try, for a node that is closing. Returns how many keys stay undelivered. */
  int flush() {
    Set<Key> keys;
    synchronized (this) {
      keys = new LinkedHashSet<>(owed);
      keys.addAll(inDelivery);
    }
    try {
      if (!keys.isEmpty()) {
        node.link().probe();
        courier.deliver(keys);
      }
      return 0;
    } catch (StoreException e) {
      return keys.size();
    }
  }

  private long reconnect() {
    long ticket = node.link().probe();
    Set<Key> keys;
    synchronized (this) {
      keys = owed;
      inDelivery = keys;
      owed = new LinkedHashSet<>();
    }
    try {
      courier.deliver(keys);
      return ticket;
    } catch (RuntimeException e) {
      add(keys);
      throw e;
    } finally {
      synchronized (this) {
        inDelivery = Set.of();
      }
    }
  }

  private synchronized void add(Collection<Key> keys) {
    for (Key key : keys) {
      owed.add(owed.size() < MAX_KEYS || owed.contains(key) ? key : Keys.widen(key));
    }
  }
}
