package dev.freshet.internal.write;

import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Node;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Outbox;
import dev.freshet.spi.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Carries one outbox's rows to the store, for writers that cannot reach it.
 *
 * <p>Within a bounded time of a row's commit, every node has either delivered it, or failed to and
 * stopped trusting the store, or been paused, which {@link Watchdog} treats the same way. None
 * trusts the store again before it has drained the outbox. So a degraded writer may return when its
 * row is gone, or when that bound has passed.
 */
final class OutboxRelay {
  static final long POLL_PERIOD = Duration.ofMillis(100).toNanos();

  private static final long QUERY_ALLOWANCE = Duration.ofMillis(250).toNanos();
  private static final long CHECK_PERIOD = Duration.ofMillis(20).toNanos();
  private static final int ROUND_SIZE = 1_000;

  private record Batch(long id, long overdueAt) {}

  private final Node node;
  private final Courier courier;
  private final Outbox outbox;
  private final long bound;
  private final long startedAt;
  private final LongAdder delivered = new LongAdder();

  /** The earliest batch of this node's that may still be undelivered. */
  private final AtomicReference<@Nullable Batch> oldest = new AtomicReference<>();

  private volatile long drainedFrom = Clock.LONG_AGO;

  OutboxRelay(Node node, Courier courier, Outbox outbox) {
    this.node = node;
    this.courier = courier;
    this.outbox = outbox;
    this.startedAt = node.clock().now();
    this.bound = POLL_PERIOD + Watchdog.LONGEST_PAUSE + node.timeout().toNanos() + QUERY_ALLOWANCE;
  }

  /** When the last complete drain began. */
  long drainedFrom() {
    return drainedFrom;
  }

  long delivered() {
    return delivered.sum();
  }

  /** The longest that a row can have been waiting for this node. */
  long lag() {
    return node.clock().now() - Math.max(drainedFrom, startedAt);
  }

  /** Drains the outbox now and then every period, until the node closes. */
  void poll() {
    try {
      if (node.link().isReachable()) {
        drain();
      }
    } catch (StoreException e) {
      // The link is down now, and recovery drains the outbox before it is trusted.
    } catch (SQLException | RuntimeException e) {
      node.reporter().report(new Event.BackgroundFailure("poll the outbox", e));
    }
    if (!node.link().isClosed()) {
      node.environment().schedule(this::poll, POLL_PERIOD);
    }
  }

  /**
   * Delivers every row. A round that found any is followed by another, because a writer that saw
   * those rows overdue has returned without waiting for its own.
   */
  void drain() throws SQLException {
    long start = node.clock().now();
    int shortRounds = 0;
    while (shortRounds < 2) {
      List<Outbox.Row> rows = outbox.due(ROUND_SIZE);
      if (rows.isEmpty()) {
        break;
      }
      courier.deliver(rows.stream().map(Outbox.Row::key).toList());
      outbox.remove(rows);
      delivered.add(rows.size());
      shortRounds = rows.size() < ROUND_SIZE ? shortRounds + 1 : 0;
    }
    drainedFrom = start;
  }

  /** Blocks a degraded writer until no node can be serving what its committed batch replaced. */
  void awaitDelivery(long batch, Outbox via) {
    var mine = new Batch(batch, node.clock().now() + bound);
    try {
      while (node.clock().now() < mine.overdueAt()
          && !everyNodeIsOut(mine, via)
          && via.holds(batch)) {
        node.clock().sleepThroughInterrupts(node.clock().now() + CHECK_PERIOD);
      }
    } catch (SQLException | RuntimeException e) {
      node.reporter().report(new Event.BackgroundFailure("check the outbox", e));
      node.clock().sleepThroughInterrupts(mine.overdueAt());
    }
  }

  /** An overdue batch that is still there spares all later writes of an outage their wait. */
  private boolean everyNodeIsOut(Batch mine, Outbox via) throws SQLException {
    Batch earlier = oldest.compareAndExchange(null, mine);
    if (earlier == null || node.clock().now() < earlier.overdueAt()) {
      return false;
    }
    if (via.holds(earlier.id())) {
      return true;
    }
    oldest.compareAndSet(earlier, mine);
    return false;
  }
}
