package dev.freshet.jdbc.internal.outbox;

import dev.freshet.jdbc.internal.sql.TransactionSql;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The outbox as one commit sees it. Before the commit, rows join it. Afterwards, each call commits
 * by itself.
 */
public final class CommitOutbox implements Outbox {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");

  /** How rows that are added before the commit come to share its fate. */
  public enum Joining {
    /** They go into the open transaction. */
    TRANSACTION,
    /** A transaction is begun for them and for the statement that follows. */
    STATEMENT,
    /** They cannot, so they are added right after it. */
    AFTERWARDS
  }

  private record Postponed(long batch, List<Key> keys, Duration delay) {}

  private final PooledOutbox pooled;
  private final Connection connection;
  private final Joining joining;
  private final List<Postponed> postponed = new ArrayList<>();
  private boolean beganTransaction;
  private @Nullable Outbox afterwards;

  /** Creates the outbox for a commit that is about to happen on the connection. */
  public CommitOutbox(PooledOutbox pooled, Connection connection, Joining joining) {
    this.pooled = pooled;
    this.connection = connection;
    this.joining = joining;
  }

  /** Whether the caller has a transaction to end that it did not begin. */
  public boolean beganTransaction() {
    return beganTransaction;
  }

  /** The commit is over, and its connection is between transactions. */
  public void continueOnConnection(boolean autoCommit) {
    afterwards = new ConnectionOutbox(pooled.table(), connection, autoCommit);
  }

  /** The commit is over, and its connection is closed or in another transaction. */
  public void continueOnPool() {
    afterwards = pooled;
  }

  /** Adds the rows that could not join the commit. */
  public void addPostponed() {
    try {
      for (Postponed rows : postponed) {
        alone().add(rows.batch(), rows.keys(), rows.delay());
      }
    } catch (SQLException | RuntimeException e) {
      logger.warn("Could not add rows to the outbox. Only this node can deliver their keys.", e);
    }
  }

  @Override
  public void add(long batch, List<Key> keys, Duration delay) throws SQLException {
    if (afterwards != null) {
      afterwards.add(batch, keys, delay);
    } else if (joining == Joining.AFTERWARDS || connection.isReadOnly()) {
      postponed.add(new Postponed(batch, keys, delay));
    } else {
      if (joining == Joining.STATEMENT && !beganTransaction) {
        TransactionSql.begin(connection, pooled.table().dialect);
        beganTransaction = true;
      }
      pooled.table().insert(connection, batch, keys, delay);
    }
  }

  @Override
  public List<Row> due(int limit) throws SQLException {
    return pooled.due(limit);
  }

  @Override
  public void remove(List<Row> rows) throws SQLException {
    alone().remove(rows);
  }

  @Override
  public boolean holds(long batch) throws SQLException {
    return alone().holds(batch);
  }

  private Outbox alone() {
    return afterwards == null ? pooled : afterwards;
  }
}
