package dev.freshet.system;

import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.MariaDbServer;
import dev.freshet.servers.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The databases that the promise is shown on. */
enum Engine {
  POSTGRES,
  MARIADB;

  static final int ROWS = 200;

  /** Makes a database of 250-byte items, all at version 0, and returns its URL. */
  String newDatabase() throws SQLException {
    DatabaseServer server = this == POSTGRES ? PostgresServer.shared() : MariaDbServer.shared();
    String url = server.newDatabase();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE item (id BIGINT PRIMARY KEY, version BIGINT, body TEXT)");
      statement.execute(
          IntStream.range(0, ROWS)
              .mapToObj(id -> "(" + id + ", 0, REPEAT('x', 234))")
              .collect(Collectors.joining(", ", "INSERT INTO item VALUES ", "")));
    }
    return url;
  }
}
