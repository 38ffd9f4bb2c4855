package dev.freshet.bench.data;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import javax.sql.DataSource;

/** Rows in a PostgreSQL table, reached through a pool, in auto-commit mode. */
public final class PostgresDatabase extends Database {
  private static final int CONNECTIONS = 16;
  private static final String UPDATE =
      "UPDATE product SET version = version + 1 WHERE id = ? RETURNING version";
  private static final String CREATE =
      """
      CREATE TABLE product AS
        SELECT id::bigint, 0::bigint AS version, 'Product ' || id AS name, id % 100 AS category,
               1000 + id % 9000 AS price_cents, ?::text AS description
        FROM generate_series(0, ? - 1) id;
      ALTER TABLE product ADD PRIMARY KEY (id);
      ANALYZE product
      """;

  private final HikariDataSource pool = new HikariDataSource();

  private interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Creates and fills the table in an empty database. */
  public PostgresDatabase(String url, int rows, int rowBytes) {
    super(rowBytes);
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(CONNECTIONS);
    try (Connection connection = pool.getConnection();
        PreparedStatement create = connection.prepareStatement(CREATE)) {
      create.setString(1, description);
      create.setInt(2, rows);
      create.execute();
    } catch (SQLException e) {
      pool.close();
      throw new IllegalStateException("Could not create the table", e);
    }
  }

  @Override
  public long update(long id) {
    return query(UPDATE, id, row -> row.getLong(1));
  }

  /** The pool, for a contender that wraps it. */
  public DataSource pool() {
    return pool;
  }

  /** Like {@link #update}, between a BEGIN and a COMMIT on a connection from {@code source}. */
  public static long updateInTransaction(DataSource source, long id, Runnable beforeCommit) {
    try (Connection connection = source.getConnection()) {
      connection.setAutoCommit(false);
      long version = query(connection, UPDATE, id, row -> row.getLong(1));
      beforeCommit.run();
      connection.commit();
      return version;
    } catch (SQLException e) {
      throw new IllegalStateException("The transaction failed for id " + id, e);
    }
  }

  @Override
  void replace(Collection<Row> rows) {
    String sql =
        "UPDATE product SET version = ?, name = ?, category = ?, price_cents = ?, description = ?"
            + " WHERE id = ?";
    try (Connection connection = pool.getConnection();
        PreparedStatement update = connection.prepareStatement(sql)) {
      connection.setAutoCommit(rows.size() == 1);
      for (Row row : rows) {
        update.setLong(1, row.version());
        update.setString(2, row.name());
        update.setInt(3, row.category());
        update.setLong(4, row.priceCents());
        update.setString(5, row.description());
        update.setLong(6, row.id());
        update.addBatch();
      }
      update.executeBatch();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      throw new IllegalStateException("Failed: " + sql, e);
    }
  }

  @Override
  Row select(long id) {
    return query(
        "SELECT version, name, category, price_cents, description FROM product WHERE id = ?",
        id,
        r -> new Row(id, r.getLong(1), r.getString(2), r.getInt(3), r.getLong(4), r.getString(5)));
  }

  @Override
  public void close() {
    pool.close();
  }

  private <T> T query(String sql, long id, Reader<T> reader) {
    try (Connection connection = pool.getConnection()) {
      return query(connection, sql, id, reader);
    } catch (SQLException e) {
      throw new IllegalStateException("Failed for id " + id + ": " + sql, e);
    }
  }

  private static <T> T query(Connection connection, String sql, long id, Reader<T> reader)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setLong(1, id);
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return reader.read(row);
      }
    }
  }
}
