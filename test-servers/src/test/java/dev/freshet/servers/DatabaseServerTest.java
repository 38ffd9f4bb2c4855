package dev.freshet.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class DatabaseServerTest {
  @Test
  void postgresServesWithItsSettingsUntilClosed() throws SQLException {
    servesUntilClosed(PostgresServer.start("max_connections=17"), "SHOW max_connections");
  }

  @Test
  void mariaDbServesWithItsSettingsUntilClosed() throws SQLException {
    servesUntilClosed(MariaDbServer.start("max-connections=17"), "SELECT @@max_connections");
  }

  private static void servesUntilClosed(DatabaseServer server, String query) throws SQLException {
    String url = server.newDatabase();
    try (server;
        Connection connection = DriverManager.getConnection(url);
        ResultSet setting = connection.createStatement().executeQuery(query)) {
      assertThat(setting.next()).isTrue();
      assertThat(setting.getInt(1)).isEqualTo(17);
      assertThat(server.newDatabase()).isNotEqualTo(url);
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url)).isInstanceOf(SQLException.class);
  }
}
