package dev.freshet.jdbc;

import dev.freshet.behind.Fence;
import dev.freshet.behind.Fenced;
import dev.freshet.error.FreshetException;
import dev.freshet.jdbc.internal.sql.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalLong;
import javax.sql.DataSource;

/**
 * The table {@code freshet_batches}, which holds each queue's last batch. Use it to fence SQL of
 * your own; {@link RowTable} and {@link CounterColumn} do so already. Thread-safe.
 */
public final class FenceTable implements Fenced {
  static final String NAME = "freshet_batches";

  /**
   * A paused flusher holds the row's lock for as long as the database lets its transaction live.
   */
  private static final int LOCK_SECONDS = 30;

  /** Statements that must commit together with the fence. */
  @FunctionalInterface
  public interface Statements {
    /** Runs them, and neither commits nor closes the connection. */
    void run(Connection connection) throws SQLException;
  }

  private final Borrower borrower;
  private volatile boolean exists;

  FenceTable(Borrower borrower) {
    this.borrower = borrower;
  }

  /** The table is created on first use, if it is missing. */
  public static FenceTable of(DataSource source) {
    return new FenceTable(new Borrower(source));
  }

  @Override
  public long lastBatch(String queue) throws SQLException {
    create();
    return borrower.autoCommitted(
        connection -> Borrower.timed(connection, same -> selectOrInsert(same, queue)));
  }

  private static long selectOrInsert(Connection connection, String queue) throws SQLException {
    OptionalLong last = select(connection, queue);
    return last.isPresent() ? last.getAsLong() : insert(connection, queue);
  }

  /**
   * Passes the fence and runs the statements, in a transaction of their own.
   *
   * @return false, with nothing run, if the fence was shut
   */
  public boolean pass(Fence fence, Statements statements) throws SQLException {
    return borrower.inTimedTransaction(
        connection -> {
          String sql = "UPDATE " + NAME + " SET batch = ? WHERE queue = ? AND batch = ?";
          try (PreparedStatement update = connection.prepareStatement(sql)) {
            update.setQueryTimeout(LOCK_SECONDS);
            update.setLong(1, fence.batch());
            update.setString(2, fence.queue());
            update.setLong(3, fence.previous());
            if (update.executeUpdate() == 0) {
              return false;
            }
          }
          if (borrower.dialect == Dialect.POSTGRESQL) {
            limitLockWaits(connection);
          }
          statements.run(connection);
          return true;
        });
  }

  /**
   * By default PostgreSQL waits for a locked row for ever, even after its client has gone, and it
   * would hold the fence all that time.
   */
  private static void limitLockWaits(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet setting = statement.executeQuery("SHOW lock_timeout")) {
      if (setting.next() && setting.getString(1).equals("0")) {
        statement.execute("SET LOCAL lock_timeout = '2s'");
      }
    }
  }

  void create() {
    if (exists) {
      return;
    }
    String ddl =
        "CREATE TABLE IF NOT EXISTS %s (queue VARCHAR(700) PRIMARY KEY, batch BIGINT NOT NULL)%s"
            .formatted(
                NAME, borrower.dialect.isMySqlFamily() ? " ENGINE=InnoDB COLLATE=utf8mb4_bin" : "");
    try {
      borrower.autoCommitted(connection -> isThere(connection) || createOrFind(connection, ddl));
      exists = true;
    } catch (SQLException e) {
      throw new FreshetException(
          "Cannot create or read the table of batches. Run: " + ddl + ". " + e.getMessage(), e);
    }
  }

  private static boolean createOrFind(Connection connection, String ddl) throws SQLException {
    try {
      return Borrower.execute(connection, ddl);
    } catch (SQLException e) {
      // PostgreSQL fails the slower of two nodes that create it at once.
      if (isThere(connection)) {
        return true;
      }
      throw e;
    }
  }

  private static boolean isThere(Connection connection) {
    try {
      return Borrower.execute(connection, "SELECT queue, batch FROM " + NAME + " WHERE 1 = 0");
    } catch (SQLException e) {
      return false;
    }
  }

  private static OptionalLong select(Connection connection, String queue) throws SQLException {
    String sql = "SELECT batch FROM " + NAME + " WHERE queue = ?";
    try (PreparedStatement select = connection.prepareStatement(sql)) {
      select.setString(1, queue);
      try (ResultSet row = select.executeQuery()) {
        return row.next() ? OptionalLong.of(row.getLong(1)) : OptionalLong.empty();
      }
    }
  }

  private static long insert(Connection connection, String queue) throws SQLException {
    String sql = "INSERT INTO " + NAME + " (queue, batch) VALUES (?, 0)";
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      insert.setString(1, queue);
      insert.executeUpdate();
      return 0;
    } catch (SQLException e) {
      return select(connection, queue).orElseThrow(() -> e); // Another node may have been first.
    }
  }
}
