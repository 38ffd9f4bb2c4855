package dev.freshet.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;

/**
 * Begins and ends transactions with SQL text. Unlike the JDBC calls, that works whichever way the
 * transaction was begun, and leaves the settings that the driver and the pool remember untouched.
 */
public final class TransactionSql {
  private static final int MYSQL_INCOMPLETE_ROLLBACK = 1196;

  private TransactionSql() {}

  public static void begin(Connection connection, Dialect dialect) throws SQLException {
    execute(connection, dialect == Dialect.H2 ? "BEGIN" : "START TRANSACTION");
  }

  public static void commit(Connection connection) throws SQLException {
    execute(connection, "COMMIT");
  }

  public static void rollBack(Connection connection) throws SQLException {
    execute(connection, "ROLLBACK");
  }

  /** Rolls back on MySQL, and returns false if changes to MyISAM tables or their like remain. */
  public static boolean rollsBackFully(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("ROLLBACK");
      SQLWarning warning = statement.getWarnings();
      return warning == null || warning.getErrorCode() != MYSQL_INCOMPLETE_ROLLBACK;
    }
  }

  /** Rolls back after a failure, which stays the one to report. */
  public static void rollBackAfter(Throwable failure, Connection connection) {
    try {
      rollBack(connection);
    } catch (SQLException e) {
      failure.addSuppressed(e);
    }
  }

  /** Runs a statement that has no parameters and no result. */
  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
