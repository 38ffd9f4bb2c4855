package dev.freshet.jdbc;

import dev.freshet.error.FreshetException;
import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.jdbc.internal.sql.Ending;
import dev.freshet.jdbc.internal.sql.Loan;
import dev.freshet.jdbc.internal.sql.TransactionSql;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Runs the table helpers' statements: in the thread's transaction if it has one, or else alone. */
final class Borrower {
  private static final int ANSWER_TIMEOUT_MILLIS = 60_000;

  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  final Dialect dialect;
  private final DataSource source;

  Borrower(DataSource source) {
    this.source = source;
    try (Connection connection = source.getConnection()) {
      dialect = Dialect.of(connection);
    } catch (SQLException e) {
      throw new FreshetException("Cannot reach the database. Start it first. " + e.getMessage(), e);
    }
    if (dialect == Dialect.OTHER) {
      throw new FreshetException(
          "The table helpers need PostgreSQL, MySQL, MariaDB or H2. Implement Writer yourself.");
    }
  }

  /** Fails now, and not in the background, if a query's table or columns are missing. */
  void check(String query) {
    try {
      autoCommitted(connection -> execute(connection, query + " WHERE 1 = 0"));
    } catch (SQLException e) {
      throw new FreshetException(
          "The table lacks something that this needs: " + query + ". " + e.getMessage(), e);
    }
  }

  static boolean execute(Connection connection, String sql) throws SQLException {
    TransactionSql.execute(connection, sql);
    return true;
  }

  <T> T read(Work<T> work) throws SQLException {
    Connection shared = callersTransaction();
    return shared != null ? work.on(shared) : autoCommitted(work);
  }

  <T> T write(Work<T> work) throws SQLException {
    Connection shared = callersTransaction();
    return shared != null ? work.on(shared) : inOwnTransaction(work);
  }

  <T> T autoCommitted(Work<T> work) throws SQLException {
    try (Loan loan = Loan.from(source)) {
      return work.on(loan.connection());
    }
  }

  private <T> T inOwnTransaction(Work<T> work) throws SQLException {
    try (Connection connection = source.getConnection()) {
      return inTransaction(connection, work);
    }
  }

  /** For a flusher, which has no caller to give up on it. */
  <T> T inTimedTransaction(Work<T> work) throws SQLException {
    try (Connection connection = source.getConnection()) {
      return timed(connection, same -> inTransaction(same, work));
    }
  }

  /** Gives up on a server that stays silent, unless the connection has a limit of its own. */
  static <T> T timed(Connection connection, Work<T> work) throws SQLException {
    if (connection.getNetworkTimeout() != 0) {
      return work.on(connection);
    }
    connection.setNetworkTimeout(Runnable::run, ANSWER_TIMEOUT_MILLIS);
    try (Ending restore = () -> connection.setNetworkTimeout(Runnable::run, 0)) {
      return work.on(connection);
    }
  }

  private static <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
    boolean autoCommit = connection.getAutoCommit();
    connection.setAutoCommit(false);
    T result;
    try {
      result = work.on(connection);
      connection.commit();
    } catch (SQLException | RuntimeException | Error e) {
      undo(connection, autoCommit, e);
      throw e;
    }
    connection.setAutoCommit(autoCommit);
    return result;
  }

  private static void undo(Connection connection, boolean autoCommit, Throwable failure) {
    try {
      connection.rollback();
      connection.setAutoCommit(autoCommit);
    } catch (SQLException e) {
      failure.addSuppressed(e);
    }
  }

  private @Nullable Connection callersTransaction() throws SQLException {
    // Not instanceof: a framework may hand out the wrapper behind a proxy.
    return source.isWrapperFor(FreshetDataSource.class) && !(source instanceof ReplicaDataSource)
        ? source.unwrap(FreshetDataSource.class).watcher.shareTransaction()
        : null;
  }
}
