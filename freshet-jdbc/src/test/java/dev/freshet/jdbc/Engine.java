package dev.freshet.jdbc;

import dev.freshet.servers.MariaDbServer;
import dev.freshet.servers.PostgresServer;
import java.util.UUID;

/** The databases that the tests run on. */
enum Engine {
  H2,
  POSTGRESQL,
  MARIADB;

  /** Creates a database with products 1 to 3, each priced 10, and returns its URL. */
  String newShop() {
    return Sql.stock(
        switch (this) {
          case H2 -> "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
          case POSTGRESQL -> PostgresServer.shared().newDatabase();
          case MARIADB -> MariaDbServer.shared().newDatabase() + "&allowMultiQueries=true";
        });
  }

  int port() {
    return switch (this) {
      case H2 -> throw new UnsupportedOperationException("H2 runs in this process");
      case POSTGRESQL -> PostgresServer.shared().port();
      case MARIADB -> MariaDbServer.shared().port();
    };
  }
}
