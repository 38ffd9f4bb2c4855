package dev.freshet.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** Short ways to run the tests' statements. */
final class Sql {
  private Sql() {}

  static String stock(String url) {
    run(
        url,
        "CREATE TABLE product (id INT PRIMARY KEY, price INT NOT NULL)",
        "INSERT INTO product VALUES (1, 10), (2, 10), (3, 10)");
    return url;
  }

  /** The same URL with other credentials. */
  static String as(String url, String user, String password) {
    return url.replaceFirst("user=[^&]*&password=[^&]*", "user=" + user + "&password=" + password);
  }

  static HikariDataSource pool(String url) {
    return pool(url, config -> {});
  }

  static HikariDataSource pool(String url, Consumer<HikariConfig> options) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(4);
    options.accept(config);
    return new HikariDataSource(config);
  }

  static void run(String url, String... statements) {
    try (Connection connection = DriverManager.getConnection(url)) {
      run(connection, statements);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static void run(DataSource source, String... statements) throws SQLException {
    try (Connection connection = source.getConnection()) {
      run(connection, statements);
    }
  }

  static void run(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static int number(String url, String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return number(connection, query);
    }
  }

  static int number(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getInt(1);
    }
  }

  static String setPrice(int id, int price) {
    return "UPDATE product SET price = " + price + " WHERE id = " + id;
  }

  static int price(Connection connection, int id) throws SQLException {
    return number(connection, "SELECT price FROM product WHERE id = " + id);
  }

  static int price(DataSource source, int id) throws SQLException {
    try (Connection connection = source.getConnection()) {
      return price(connection, id);
    }
  }

  static Connection begin(DataSource source) throws SQLException {
    Connection connection = source.getConnection();
    connection.setAutoCommit(false);
    return connection;
  }
}
