package dev.freshet.soak.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.freshet.Action;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/** The soak's one table. Versions come from a sequence, so each names one write. */
public final class Table {
  static final int ROWS = 1_024;
  static final long UNCOMMITTED = -1;

  private static final long LONGEST_STALL = MILLISECONDS.toNanos(30);

  private final DataSource database;
  private final Usage usage;

  Table(DataSource database, Usage usage) {
    this.database = database;
    this.usage = usage;
  }

  /** Makes the table in an empty database. */
  public static void create(String jdbcUrl) throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE SEQUENCE versions;
          CREATE TABLE item (id INT PRIMARY KEY, version BIGINT NOT NULL, body TEXT NOT NULL);
          INSERT INTO item SELECT id, 0, repeat('x', 238) FROM generate_series(0, %d) id"""
              .formatted(ROWS - 1));
    }
  }

  /** The row's committed version. */
  public static long version(String jdbcUrl, int row) throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl)) {
      return select(connection, row).version();
    }
  }

  /** Widens the gaps that races and faults need. */
  static void sometimesStall() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    if (random.nextInt(25) == 0) {
      LockSupport.parkNanos(random.nextLong(LONGEST_STALL));
    }
  }

  Item load(int row) throws SQLException {
    return requireNonNull(loadAll(List.of(row)).get(row));
  }

  Map<Integer, Item> loadAll(List<Integer> rows) throws SQLException {
    usage.loadedRows.add(rows.size());
    Map<Integer, Item> items;
    try (Connection connection = database.getConnection()) {
      items = selectAll(connection, rows);
    }
    sometimesStall();
    return items;
  }

  /** Gives the row a new version, in auto-commit mode. */
  void update(Worker worker, int row) throws SQLException {
    sometimesStall();
    try (Connection connection = database.getConnection()) {
      update(worker, connection, row);
    }
  }

  /** Gives the rows new versions in one transaction. */
  void updateAll(Worker worker, List<Integer> rows) throws SQLException {
    try (Connection connection = begin()) {
      updateAll(worker, connection, rows);
      connection.commit();
    }
  }

  /** Likewise, invalidating within the transaction, so that the write returns with its commit. */
  void updateAll(Worker worker, List<Integer> rows, Action<SQLException> invalidation)
      throws SQLException {
    try (Connection connection = begin()) {
      updateAll(worker, connection, rows);
      invalidation.run();
      connection.commit();
      worker.returned();
    }
  }

  Connection begin() throws SQLException {
    Connection connection = database.getConnection();
    connection.setAutoCommit(false);
    return connection;
  }

  /** Gives the row the version that nobody else may see. */
  static void spoil(Connection connection, int row) throws SQLException {
    try (PreparedStatement update =
        connection.prepareStatement("UPDATE item SET version = ? WHERE id = ?")) {
      update.setLong(1, UNCOMMITTED);
      update.setInt(2, row);
      update.executeUpdate();
    }
  }

  static Item select(Connection connection, int row) throws SQLException {
    return requireNonNull(selectAll(connection, List.of(row)).get(row));
  }

  private static Map<Integer, Item> selectAll(Connection connection, List<Integer> rows)
      throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT id, version, body FROM item WHERE id = ANY (?)")) {
      query.setArray(1, connection.createArrayOf("int4", rows.toArray()));
      Map<Integer, Item> items = new HashMap<>();
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          items.put(row.getInt(1), new Item(row.getInt(1), row.getLong(2), row.getString(3)));
        }
      }
      return items;
    }
  }

  private static void updateAll(Worker worker, Connection connection, List<Integer> rows)
      throws SQLException {
    for (int row : rows) {
      update(worker, connection, row);
    }
  }

  private static void update(Worker worker, Connection connection, int row) throws SQLException {
    // An update that had to wait for another's calls nextval again, so a row's versions only rise.
    try (PreparedStatement update =
        connection.prepareStatement(
            "UPDATE item SET version = nextval('versions') WHERE id = ? RETURNING version")) {
      update.setInt(1, row);
      try (ResultSet updated = update.executeQuery()) {
        updated.next();
        worker.writing(row, updated.getLong(1));
      }
    }
  }
}
