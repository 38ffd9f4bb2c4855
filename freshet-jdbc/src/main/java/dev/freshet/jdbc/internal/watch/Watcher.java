package dev.freshet.jdbc.internal.watch;

import dev.freshet.jdbc.internal.outbox.PooledOutbox;
import dev.freshet.jdbc.internal.sql.Classifier;
import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.jdbc.internal.sql.ReadOnlyFunctions;
import dev.freshet.spi.Database;
import dev.freshet.spi.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Wraps the connections of one pool, and holds what they have in common. Thread-safe. */
public final class Watcher {
  private final Database database;
  private final ReadOnlyFunctions functions;
  private final @Nullable PooledOutbox outbox;

  @SuppressWarnings("ThreadLocalUsage") // Each pool has connections of its own.
  private final ThreadLocal<Deque<WatchedConnection>> connections =
      ThreadLocal.withInitial(ConcurrentLinkedDeque::new);

  private volatile @Nullable Dialect dialect;

  /**
   * Asking for the isolation level can cost a round trip, so only the first connection is asked,
   * unless there is reason to expect READ UNCOMMITTED.
   */
  private volatile boolean expectsDirtyReads;

  /** Creates a watcher that reports to sessions of the given database. */
  public Watcher(Database database, ReadOnlyFunctions functions, @Nullable PooledOutbox outbox) {
    this.database = database;
    this.functions = functions;
    this.outbox = outbox;
  }

  /** Returns a connection that reports to a new session. On failure, closes the given one. */
  public Connection watch(Connection connection) throws SQLException {
    return watch(connection, database.openSession());
  }

  /** Like {@link #watch(Connection)}, with a session that the connection then owns. */
  public Connection watch(Connection connection, Session session) throws SQLException {
    try {
      Dialect known = dialect;
      Dialect found = known == null ? Dialect.of(connection) : known;
      boolean dirtyReads =
          (known == null || expectsDirtyReads)
              && found.hasDirtyReads()
              && connection.getTransactionIsolation() == Connection.TRANSACTION_READ_UNCOMMITTED;
      if (known == null) {
        if (dirtyReads) {
          expectsDirtyReads = true;
        }
        dialect = found;
      }
      Transaction transaction = new Transaction(connection, found, session, outbox);
      transaction.readsDirty(dirtyReads);
      return new WatchedConnection(connection, this, new Classifier(found, functions), transaction)
          .proxy();
    } catch (SQLException | RuntimeException e) {
      session.close();
      try (connection) {
        throw e;
      }
    }
  }

  /** A watcher for the connections of another pool, on which nothing is written. */
  public Watcher forReplica() {
    return new Watcher(database, functions, null);
  }

  /** Starts a session whose view of the database is no newer than this moment, until it closes. */
  public Session openFixedView() {
    return new FixedView(database.openSession(), outbox);
  }

  /** The connection of the transaction that this thread last used and has not ended, if any. */
  public @Nullable Connection shareTransaction() {
    for (WatchedConnection owner : callersConnections()) {
      if (owner.isInTransaction()) {
        return new SharedConnection(owner.proxy()).proxy(Connection.class);
      }
    }
    return null;
  }

  /** Hands the outbox, if there is one, to the protocol. */
  public void startOutbox(boolean everyWrite) {
    if (outbox != null) {
      database.useOutbox(new CallersOutbox(this, outbox), everyWrite);
    }
  }

  /** The open connections that this thread was the last to use, the latest first. */
  Deque<WatchedConnection> callersConnections() {
    return connections.get();
  }

  /** A pool does not reset what SQL text has set, so later borrowers may inherit it. */
  void sawDirtyReadsInSql() {
    expectsDirtyReads = true;
  }
}
