package dev.freshet.jdbc.internal.outbox;

import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_READ_UNCOMMITTED;

import dev.freshet.error.FreshetException;
import dev.freshet.jdbc.internal.sql.Loan;
import dev.freshet.jdbc.internal.sql.TransactionSql;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/** The outbox through a pool. Each call takes a connection and gives it back as it was. */
public final class PooledOutbox implements Outbox {
  private final OutboxTable table;
  private final DataSource pool;

  private PooledOutbox(OutboxTable table, DataSource pool) {
    this.table = table;
    this.pool = pool;
  }

  /**
   * Creates the table unless it is there.
   *
   * @throws FreshetException with the DDL, if it can be neither used nor created
   */
  public static PooledOutbox open(OutboxTable table, DataSource pool) throws SQLException {
    try (Loan loan = Loan.from(pool)) {
      try {
        table.check(loan.connection());
      } catch (SQLException missing) {
        create(table, loan.connection());
      }
      return new PooledOutbox(table.qualified(loan.connection()), pool);
    }
  }

  private static void create(OutboxTable table, Connection connection) {
    String notCreated = "";
    try {
      TransactionSql.execute(connection, table.ddl());
    } catch (SQLException e) {
      // IF NOT EXISTS does not spare the loser of a race, so only the check below decides.
      notCreated = " Creating it failed: " + e.getMessage();
    }
    try {
      table.check(connection);
    } catch (SQLException e) {
      throw new FreshetException(
          """
          Freshet cannot use its outbox table %s: %s%s

          Create it as follows, and grant this user SELECT, INSERT and DELETE on it:

          %s;

          Or turn the outbox off with FreshetDataSource.builder(...).withoutOutbox(). A writer that \
          is cut off from the store can then leave other nodes with stale values.\
          """
              .formatted(table.name, e.getMessage(), notCreated, table.ddl()),
          e);
    }
  }

  /** The table behind this outbox. */
  public OutboxTable table() {
    return table;
  }

  @Override
  public void add(long batch, List<Key> keys, Duration delay) throws SQLException {
    try (Loan loan = Loan.from(pool)) {
      through(loan).add(batch, keys, delay);
    }
  }

  @Override
  public List<Row> due(int limit) throws SQLException {
    try (Loan loan = Loan.from(pool)) {
      Connection connection = loan.connection();
      if (!table.dialect.hasDirtyReads()
          || connection.getTransactionIsolation() != TRANSACTION_READ_UNCOMMITTED) {
        return through(loan).due(limit);
      }
      // A row delivered before its commit would be followed by a fill of the old value.
      connection.setTransactionIsolation(TRANSACTION_READ_COMMITTED);
      try {
        return through(loan).due(limit);
      } finally {
        connection.setTransactionIsolation(TRANSACTION_READ_UNCOMMITTED);
      }
    }
  }

  @Override
  public void remove(List<Row> rows) throws SQLException {
    try (Loan loan = Loan.from(pool)) {
      through(loan).remove(rows);
    }
  }

  @Override
  public boolean holds(long batch) throws SQLException {
    try (Loan loan = Loan.from(pool)) {
      return through(loan).holds(batch);
    }
  }

  private Outbox through(Loan loan) {
    return new ConnectionOutbox(table, loan.connection(), true);
  }
}
