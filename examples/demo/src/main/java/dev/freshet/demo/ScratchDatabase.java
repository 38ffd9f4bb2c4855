package dev.freshet.demo;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** One run's two tables in somebody's database. Closing it drops them. */
final class ScratchDatabase implements AutoCloseable {
  private static final int LOGIN_SECONDS = 5;

  final String product;
  final String productTable;
  final String outboxTable;

  private final HikariDataSource pool;

  ScratchDatabase(String url, String prefix) {
    this.product = identify(url);
    this.productTable = prefix + "_product";
    this.outboxTable = prefix + "_outbox";
    var config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(3);
    this.pool = new HikariDataSource(config);
  }

  /** Drivers repeat the URL in their messages, password included, so those are never shown. */
  private static String identify(String url) {
    String malformed =
        "--database needs a JDBC URL for PostgreSQL, MariaDB or H2, such as"
            + " jdbc:postgresql://localhost/shop?user=NAME&password=SECRET.";
    DriverManager.setLoginTimeout(LOGIN_SECONDS);
    try (Connection connection = DriverManager.getConnection(url)) {
      return connection.getMetaData().getDatabaseProductName();
    } catch (SQLException e) {
      String state = e.getSQLState();
      if (state == null || !hasDriver(url)) {
        throw new DemoException(malformed);
      }
      throw new DemoException(
          "Cannot connect to the database (SQLSTATE %s). Check that it is running, and the URL's"
                  .formatted(state)
              + " host, port, database, user and password.");
    } catch (RuntimeException e) {
      throw new DemoException(malformed);
    }
  }

  private static boolean hasDriver(String url) {
    try {
      return DriverManager.getDriver(url) != null;
    } catch (SQLException e) {
      return false;
    }
  }

  DataSource pool() {
    return pool;
  }

  @Override
  public void close() throws SQLException {
    try (pool;
        Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS " + productTable + ", " + outboxTable);
    }
  }
}
