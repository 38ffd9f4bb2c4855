package dev.freshet.testkit.simulator;

import dev.freshet.error.WriteRefusedException;
import dev.freshet.spi.Session;
import dev.freshet.testkit.schedule.Task;
import dev.freshet.testkit.simulator.History.Fact;
import dev.freshet.testkit.simulator.History.Moment;
import dev.freshet.testkit.simulator.History.Version;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection at REPEATABLE READ, which reports to its {@link Session} as a wrapped one does. */
final class Connection implements AutoCloseable {
  private final Member node;
  private final World world;
  private final Task task;
  private final @Nullable Session session;

  private Moment snapshot = Moment.NEVER;
  private @Nullable Change change;

  private Connection(Member node, @Nullable Session session) {
    this.node = node;
    this.world = node.world;
    this.task = world.scheduler.current();
    this.session = session;
  }

  static Connection unwatched(Member node) {
    return new Connection(node, null);
  }

  static Connection autocommit(Member node) {
    return new Connection(node, node.database.openSession());
  }

  static Connection inTransaction(Member node) {
    Session session = node.database.openSession();
    session.inTransaction(true);
    var connection = new Connection(node, session);
    node.transactions.put(connection.task, connection);
    return connection;
  }

  /** A watched commit that never fails, since its caller has nothing to cover a failure with. */
  static void commitWithoutKeys(Member node, Change change) {
    try (var connection = autocommit(node)) {
      Session watcher = Objects.requireNonNull(connection.session);
      connection.updateAfter(() -> {});
      Session.Commit commit = watcher.beforeCommit(null);
      node.world.database.commit(change);
      node.world.hazards.point();
      commit.finish(Session.Outcome.COMMITTED);
    }
  }

  Moment snapshot() {
    return snapshot;
  }

  Fact select(int row) {
    beforeStatement();
    return world.database.query(() -> visible(row), false);
  }

  private Version visible(int row) {
    List<Version> own = change == null ? List.of() : change.versions;
    return own.stream()
        .filter(version -> version.row == row)
        .findAny()
        .orElseGet(() -> world.database.newest(row, commit -> commit.isBefore(snapshot)));
  }

  void update(Change update) {
    beforeStatement();
    report(Session::beforeWrite);
    update.watched = session != null;
    change = update;
  }

  /** Reports an update whose rows do not matter. */
  void updateAfter(Runnable first) {
    first.run();
    beforeStatement();
    report(Session::beforeWrite);
  }

  /** Makes and invalidates one more update, then rolls it back to a savepoint. */
  void updateAndUndo(Runnable invalidate) {
    Session watcher = Objects.requireNonNull(session);
    int savepoint = watcher.savepoint();
    beforeStatement();
    watcher.beforeWrite();
    invalidate.run();
    watcher.rolledBackTo(savepoint);
  }

  void commit() throws SQLException {
    Change update = Objects.requireNonNull(change);
    var outbox = new OutboxTable(world, node);
    outbox.joinTransaction();
    Session.Commit watcher;
    try {
      watcher = session == null ? outcome -> {} : session.beforeCommit(outbox);
    } catch (WriteRefusedException e) {
      rollBack();
      throw e;
    }
    Runnable commitRows = outbox.leaveTransaction();
    world.hazards.point();
    update.commitSent = world.history.now();
    Session.Outcome outcome =
        send(
            update,
            () -> {
              world.database.commit(update);
              commitRows.run();
            });
    world.hazards.point();
    watcher.finish(outcome);
    if (outcome != Session.Outcome.COMMITTED) {
      throw new SQLException("The commit's outcome is " + outcome);
    }
  }

  private Session.Outcome send(Change update, Runnable land) {
    Fault fault = world.hazards.strike(Fault.Site.COMMIT);
    if (fault == null) {
      land.run();
      return Session.Outcome.COMMITTED;
    }
    if (fault == Fault.LATE_COMMIT) {
      update.late = true;
      world.hazards.later(land);
    } else if (fault == Fault.UNKNOWN_COMMIT && world.choices.pick(3) < 2) {
      land.run();
    }
    return fault == Fault.FAILED_COMMIT ? Session.Outcome.ROLLED_BACK : Session.Outcome.UNKNOWN;
  }

  void rollBack() {
    world.timeline.note(() -> "ROLLBACK");
    report(Session::rolledBack);
  }

  @Override
  public void close() {
    node.transactions.remove(task, this);
    report(Session::close);
  }

  private void beforeStatement() {
    report(Session::beforeStatement);
    if (snapshot.equals(Moment.NEVER)) {
      world.hazards.point();
      snapshot = world.history.now();
    }
  }

  private void report(Consumer<Session> event) {
    if (session != null) {
      event.accept(session);
    }
  }
}
