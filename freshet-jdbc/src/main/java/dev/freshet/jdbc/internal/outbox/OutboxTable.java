package dev.freshet.jdbc.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import dev.freshet.jdbc.internal.sql.Answer;
import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.jdbc.internal.sql.TransactionSql;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox.Row;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The outbox's SQL, for one namespace. It never commits. The rows are a stored format, described in
 * docs/transactions.md, that every later release must read.
 *
 * <p>No column is generated, since that would change what {@code LAST_INSERT_ID()} or {@code
 * lastval()} tells the application on the same connection.
 */
public final class OutboxTable {
  public static final String DEFAULT_NAME = "freshet_outbox";

  private static final Pattern TABLE_NAME =
      Pattern.compile("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,62}");
  private static final int FORMAT = 1;
  private static final String COLUMNS =
      "namespace, batch, key_digest, cache_key, format, added_at, due_at";

  final Dialect dialect;
  final String name;
  private final String namespace;
  private final String now;

  /** The name must already be known to be a plain SQL name. */
  public OutboxTable(Dialect dialect, String name, String namespace) {
    this.dialect = dialect;
    this.name = name;
    this.namespace = namespace;
    this.now =
        switch (dialect) {
          case POSTGRESQL -> "CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000 AS BIGINT)";
          case H2 -> "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)";
          case MARIADB, MYSQL ->
              "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)";
          case OTHER -> throw new IllegalArgumentException("This database has no outbox");
        };
  }

  /** Returns the name if it is a plain SQL name. */
  public static String requireName(String name) {
    if (!TABLE_NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "The outbox table's name must be table or schema.table, each of up to 63 ASCII"
              + " letters, digits and underscores and not starting with a digit.");
    }
    return name;
  }

  /** One statement, index included, so that a table is never found half made. */
  public String ddl() {
    return """
        CREATE TABLE IF NOT EXISTS %s (
          namespace VARCHAR(255) NOT NULL,
          batch BIGINT NOT NULL,
          key_digest VARCHAR(64) NOT NULL,
          cache_key TEXT NOT NULL,
          format SMALLINT NOT NULL,
          added_at BIGINT NOT NULL,
          due_at BIGINT NOT NULL,
          PRIMARY KEY (batch, key_digest),
          UNIQUE (namespace, due_at, added_at, batch, key_digest)
        )%s\
        """
        .formatted(name, dialect.isMySqlFamily() ? " ENGINE=InnoDB COLLATE=utf8mb4_bin" : "");
  }

  /** Fails unless the table has its columns and may be read and written. Touches no row. */
  public void check(Connection connection) throws SQLException {
    TransactionSql.execute(
        connection,
        "INSERT INTO %s (%s) SELECT %s FROM %s WHERE 1 = 0"
            .formatted(name, COLUMNS, COLUMNS, name));
    TransactionSql.execute(connection, "DELETE FROM " + name + " WHERE 1 = 0");
  }

  /** The same table by its full name, which holds even on a connection that changes schema. */
  OutboxTable qualified(Connection connection) throws SQLException {
    if (name.contains(".")) {
      return this;
    }
    String quotedSchema =
        switch (dialect) {
          case POSTGRESQL ->
              "SELECT relnamespace::regnamespace FROM pg_class WHERE oid = '%s'::regclass"
                  .formatted(name);
          case H2 -> "SELECT QUOTE_IDENT(CURRENT_SCHEMA)";
          default -> "SELECT CONCAT('`', REPLACE(DATABASE(), '`', '``'), '`')";
        };
    String schema = Answer.to(quotedSchema, connection).get(0);
    return new OutboxTable(dialect, schema + "." + name, namespace);
  }

  /** Adds a row for each key, in whatever transaction the connection has open. */
  public void insert(Connection connection, long batch, List<Key> keys, Duration delay)
      throws SQLException {
    String dueAt = delay.isZero() ? "0" : now + " + " + delay.toMillis();
    String sql =
        "INSERT INTO %s (%s) VALUES (?, ?, ?, ?, %s, %s, %s)"
            .formatted(name, COLUMNS, FORMAT, now, dueAt);
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      for (Key key : new LinkedHashSet<>(keys)) {
        insert.setString(1, namespace);
        insert.setLong(2, batch);
        insert.setString(3, digest(key));
        insert.setString(4, key.text());
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  List<Row> due(Connection connection, int limit) throws SQLException {
    String sql =
        "SELECT batch, cache_key FROM %s WHERE namespace = ? AND due_at <= %s ORDER BY due_at, added_at LIMIT ?"
            .formatted(name, now);
    try (PreparedStatement select = connection.prepareStatement(sql)) {
      select.setString(1, namespace);
      select.setInt(2, limit);
      try (ResultSet results = select.executeQuery()) {
        List<Row> rows = new ArrayList<>();
        while (results.next()) {
          rows.add(new Row(results.getLong(1), new Key(results.getString(2))));
        }
        return rows;
      }
    }
  }

  /**
   * Deletes by whole primary key, so as never to wait for a writer's uncommitted rows, and in one
   * order, so that nodes delivering the same rows do not deadlock.
   */
  void delete(Connection connection, List<Row> rows) throws SQLException {
    List<Row> ordered = new ArrayList<>(rows);
    ordered.sort(comparingLong(Row::batch).thenComparing(row -> row.key().text()));
    String sql = "DELETE FROM " + name + " WHERE batch = ? AND key_digest = ?";
    try (PreparedStatement delete = connection.prepareStatement(sql)) {
      for (Row row : ordered) {
        delete.setLong(1, row.batch());
        delete.setString(2, digest(row.key()));
        delete.addBatch();
      }
      delete.executeBatch();
    }
  }

  /** The rows that are due, and the longest that one of them has been. */
  public record Owed(long rows, Duration longest) {}

  public Owed owed(Connection connection) throws SQLException {
    String sql =
        "SELECT COUNT(*), %s - MIN(GREATEST(added_at, due_at)) FROM %s WHERE namespace = ? AND due_at <= %s"
            .formatted(now, name, now);
    try (PreparedStatement select = connection.prepareStatement(sql)) {
      select.setString(1, namespace);
      try (ResultSet results = select.executeQuery()) {
        results.next();
        return new Owed(results.getLong(1), Duration.ofMillis(results.getLong(2)));
      }
    }
  }

  boolean holds(Connection connection, long batch) throws SQLException {
    String sql = "SELECT 1 FROM " + name + " WHERE batch = ? LIMIT 1";
    try (PreparedStatement select = connection.prepareStatement(sql)) {
      select.setLong(1, batch);
      try (ResultSet results = select.executeQuery()) {
        return results.next();
      }
    }
  }

  private static String digest(Key key) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(key.text().getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }
}
