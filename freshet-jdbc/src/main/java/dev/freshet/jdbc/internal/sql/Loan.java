package dev.freshet.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * A pooled connection borrowed for Freshet's own statements. It is in auto-commit mode, so no
 * statement sees an older one's snapshot, and it goes back in the mode in which it came.
 */
public final class Loan implements AutoCloseable {
  private final Connection connection;
  private final boolean cameInTransaction;
  private boolean kept;

  private Loan(Connection connection) throws SQLException {
    this.connection = connection;
    this.cameInTransaction = !connection.getAutoCommit();
    if (cameInTransaction) {
      connection.rollback();
      connection.setAutoCommit(true);
    }
  }

  /** Borrows a connection. */
  public static Loan from(DataSource pool) throws SQLException {
    Connection connection = pool.getConnection();
    try {
      return new Loan(connection);
    } catch (SQLException | RuntimeException e) {
      try (connection) {
        throw e;
      }
    }
  }

  public Connection connection() {
    return connection;
  }

  /** Ends the loan without closing the connection, which the caller now owns. */
  public Connection keep() throws SQLException {
    restore();
    kept = true;
    return connection;
  }

  @Override
  public void close() throws SQLException {
    if (!kept) {
      try (connection) {
        restore();
      }
    }
  }

  private void restore() throws SQLException {
    if (cameInTransaction) {
      connection.setAutoCommit(false);
    }
  }
}
