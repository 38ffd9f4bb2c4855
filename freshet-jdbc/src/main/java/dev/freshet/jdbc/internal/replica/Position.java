package dev.freshet.jdbc.internal.replica;

import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.jdbc.internal.sql.Loan;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A point in the primary's history that covers every commit made before it was read. */
sealed interface Position permits WalPosition, MariaDbPosition, MySqlPosition {
  /**
   * Asks a replica, on a connection in auto-commit mode, whether it has replayed this far.
   *
   * @throws SQLException also if the replica cannot be shown to follow this primary
   */
  boolean isReachedBy(Connection replica, PrimaryPosition primary) throws SQLException;

  static Position read(DataSource pool) throws SQLException {
    try (Loan loan = Loan.from(pool)) {
      Connection primary = loan.connection();
      return switch (Dialect.of(primary)) {
        case POSTGRESQL -> WalPosition.read(primary);
        case MARIADB -> MariaDbPosition.read(primary);
        case MYSQL -> MySqlPosition.read(primary);
        case H2, OTHER ->
            throw new SQLException("Replicas are supported on PostgreSQL, MariaDB and MySQL only");
      };
    }
  }
}
