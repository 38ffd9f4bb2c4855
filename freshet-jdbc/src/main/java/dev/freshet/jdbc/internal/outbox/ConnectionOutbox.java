package dev.freshet.jdbc.internal.outbox;

import dev.freshet.jdbc.internal.sql.Ending;
import dev.freshet.jdbc.internal.sql.TransactionSql;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** The outbox through a connection that is between transactions. Each call commits by itself. */
public final class ConnectionOutbox implements Outbox {
  private static final String SERIALIZATION_FAILURE = "40001";
  private static final int ATTEMPTS = 5;

  private interface Query<T> {
    T run() throws SQLException;
  }

  private interface Update {
    void run() throws SQLException;
  }

  private final OutboxTable table;
  private final Connection connection;
  private final boolean autoCommit;

  /** Leaves the connection in the auto-commit mode that it is said to be in. */
  public ConnectionOutbox(OutboxTable table, Connection connection, boolean autoCommit) {
    this.table = table;
    this.connection = connection;
    this.autoCommit = autoCommit;
  }

  @Override
  public void add(long batch, List<Key> keys, Duration delay) throws SQLException {
    write(() -> table.insert(connection, batch, keys, delay));
  }

  @Override
  public List<Row> due(int limit) throws SQLException {
    return read(() -> table.due(connection, limit));
  }

  @Override
  public void remove(List<Row> rows) throws SQLException {
    write(() -> table.delete(connection, rows));
  }

  @Override
  public boolean holds(long batch) throws SQLException {
    return read(() -> table.holds(connection, batch));
  }

  private <T> T read(Query<T> query) throws SQLException {
    try {
      return query.run();
    } finally {
      if (!autoCommit) {
        TransactionSql.rollBack(connection); // Or the next query would see this one's snapshot.
      }
    }
  }

  private void write(Update update) throws SQLException {
    if (!connection.isReadOnly()) {
      commit(update);
      return;
    }
    connection.setReadOnly(false);
    try (Ending restore = () -> connection.setReadOnly(true)) {
      commit(update);
    }
  }

  private void commit(Update update) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      if (autoCommit) {
        TransactionSql.begin(connection, table.dialect);
      }
      try {
        update.run();
        TransactionSql.commit(connection);
        return;
      } catch (SQLException | RuntimeException e) {
        TransactionSql.rollBackAfter(e, connection);
        // Above READ COMMITTED, losing the race to delete a row is an error.
        boolean lostRace =
            e instanceof SQLException sql && SERIALIZATION_FAILURE.equals(sql.getSQLState());
        if (!lostRace || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
