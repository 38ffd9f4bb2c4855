package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.testkit.schedule.Scheduler;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Something that a client does on a node. It tells the {@link History} what it read or wrote. */
interface Operation {
  void run(Member node) throws SQLException;

  /** Reads one row. */
  record Get(int row) implements Operation {
    @Override
    public void run(Member node) {
      node.read(() -> List.of(node.getRow(row)));
    }
  }

  /** Reads one row on the node's executor. */
  record GetAsync(int row) implements Operation {
    @Override
    public void run(Member node) {
      node.read(
          () -> {
            CompletableFuture<@Nullable Integer> value = node.rows.getAsync(row);
            node.world.scheduler.await(value::isDone, Scheduler.FOREVER);
            return List.of(node.world.history.factOf(row, value.join()));
          });
    }
  }

  /** Reads all rows in one call. */
  record GetAll() implements Operation {
    @Override
    public void run(Member node) {
      node.read(node::getAllRows);
    }
  }

  /** Reads a value that is made from cached rows, through that many loaders. */
  record GetReport(int depth) implements Operation {
    @Override
    public void run(Member node) {
      node.read(() -> node.getReport(depth));
    }
  }

  /** Does a read inside a transaction whose snapshot began earlier. */
  record InSnapshot(long earlier, Operation read) implements Operation {
    @Override
    public void run(Member node) throws SQLException {
      try (var connection = Connection.inTransaction(node)) {
        connection.select(0);
        node.world.scheduler.sleep(earlier);
        read.run(node);
        connection.rollBack();
      }
    }
  }

  /** Waits, for a while at most, until something is next seen, and goes on at that very moment. */
  record Upon(Sight sight, Operation then) implements Operation {
    @Override
    public void run(Member node) throws SQLException {
      Tally tally = node.world.tally;
      long before = tally.of(sight);
      node.world.scheduler.await(
          () -> tally.of(sight) > before, millis(sight == Sight.REJOIN ? 5_000 : 1_500));
      then.run(node);
    }
  }

  /** Loads the rows that are not cached. */
  record WarmUp() implements Operation {
    @Override
    public void run(Member node) {
      node.rows.warmUp(Member.ALL_ROWS, 1_000);
    }
  }

  /** A fault that is part of the plan, for scenarios that are about what follows it. */
  record Break(Fault fault, long nanos) implements Operation {
    @Override
    public void run(Member node) {
      node.world.hazards.inject(fault, () -> node, () -> nanos);
    }
  }
}
