package dev.freshet.cdc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** One connection, for one thread, on which every value is read as text. */
final class Sql implements AutoCloseable {
  private final Connection connection;

  Sql(Connection connection) {
    this.connection = connection;
  }

  void run(String sql, String... arguments) throws SQLException {
    try (PreparedStatement statement = prepare(sql, arguments)) {
      statement.execute();
    }
  }

  /** NULL reads as the empty string. */
  List<List<String>> rows(String sql, String... arguments) throws SQLException {
    try (PreparedStatement statement = prepare(sql, arguments);
        ResultSet result = statement.executeQuery()) {
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(Objects.toString(result.getString(i), ""));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  List<String> column(String sql, String... arguments) throws SQLException {
    return rows(sql, arguments).stream().map(row -> row.get(0)).toList();
  }

  /** The first value, or the empty string if there is none. */
  String text(String sql, String... arguments) throws SQLException {
    return column(sql, arguments).stream().findFirst().orElse("");
  }

  boolean isTrue(String sql, String... arguments) throws SQLException {
    return Set.of("t", "true", "1").contains(text(sql, arguments));
  }

  DatabaseMetaData metaData() throws SQLException {
    return connection.getMetaData();
  }

  private PreparedStatement prepare(String sql, String[] arguments) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < arguments.length; i++) {
      statement.setString(i + 1, arguments[i]);
    }
    return statement;
  }

  /** Ends whatever the connection is waiting for. Any thread may call it. */
  void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      // It is closed already.
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
