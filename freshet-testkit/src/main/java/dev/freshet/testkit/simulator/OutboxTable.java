package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import dev.freshet.testkit.simulator.History.Batch;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The outbox table, as one node or one of its connections reaches it. */
final class OutboxTable implements Outbox {
  /** Polls far outnumber other queries, and would use up a run's faults. */
  private static final double POLL_WEIGHT = 0.1;

  private final World world;
  private final Member node;
  private final List<Batch> batches;

  /** Rows that wait for the connection's commit, while there is one to wait for. */
  private @Nullable List<Batch> uncommitted;

  OutboxTable(World world, Member node) {
    this.world = world;
    this.node = node;
    this.batches = world.history.batches;
  }

  void joinTransaction() {
    uncommitted = new ArrayList<>();
  }

  /** Returns what commits the rows that were added since {@link #joinTransaction}. */
  Runnable leaveTransaction() {
    List<Batch> added = Objects.requireNonNull(uncommitted);
    uncommitted = null;
    return () -> batches.addAll(added);
  }

  @Override
  public void add(long batch, List<Key> keys, Duration delay) throws SQLException {
    Change change = world.history.currentWrite();
    try {
      beforeQuery(1);
    } catch (SQLException e) {
      change.rowsRefused = true;
      throw e;
    }
    (uncommitted == null ? batches : uncommitted)
        .add(new Batch(batch, keys, world.scheduler.now() + delay.toNanos(), change));
    world.timeline.note(() -> "outbox: add " + keys + (delay.isZero() ? "" : " for later"));
    world.hazards.point();
  }

  @Override
  public List<Row> due(int limit) throws SQLException {
    // A poll that stalled before its query gets here only when the stall is over.
    if (world.hazards.isArmed() || world.scheduler.now() <= world.hazards.calmAt()) {
      node.pollers.add(world.scheduler.current());
    }
    beforeQuery(POLL_WEIGHT);
    List<Row> rows = new ArrayList<>();
    for (Batch batch : batches) {
      for (Key key : batch.keys) {
        if (batch.dueAt <= world.scheduler.now() && rows.size() < limit) {
          rows.add(new Row(batch.id, key));
        }
      }
    }
    if (!rows.isEmpty()) {
      world.timeline.note(() -> "outbox: finds " + rows.stream().map(Row::key).toList());
    }
    world.hazards.point(POLL_WEIGHT);
    if (node.nextPollTakes > 0 && world.hazards.isArmed()) {
      long nanos = node.nextPollTakes;
      node.nextPollTakes = 0;
      node.troubled(nanos, world.scheduler.current());
      world.scheduler.sleep(nanos);
    }
    return rows;
  }

  @Override
  public void remove(List<Row> rows) throws SQLException {
    beforeQuery(1);
    for (Row row : rows) {
      for (Batch batch : batches) {
        if (batch.id == row.batch() && batch.keys.remove(row.key()) && batch.keys.isEmpty()) {
          batch.removedAt = world.scheduler.now();
          world.tally.add(Sight.OUTBOX_DELIVERY, world.history.changeInProgress() == null ? 1 : 0);
        }
      }
    }
    world.timeline.note(() -> "outbox: remove " + rows.stream().map(Row::key).toList());
    world.hazards.point();
  }

  @Override
  public boolean holds(long id) throws SQLException {
    beforeQuery(POLL_WEIGHT);
    boolean there = batches.stream().anyMatch(batch -> batch.id == id && !batch.keys.isEmpty());
    world.hazards.point(POLL_WEIGHT);
    return there;
  }

  private void beforeQuery(double weight) throws SQLException {
    world.hazards.point(weight);
    if (world.hazards.strike(Fault.Site.OUTBOX) != null) {
      // It costs a poller one period.
      node.troubled(millis(100), world.scheduler.current());
      throw new SQLException("The query failed.");
    }
  }
}
