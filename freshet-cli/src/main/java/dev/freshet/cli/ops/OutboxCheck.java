package dev.freshet.cli.ops;

import dev.freshet.cli.common.Output;
import dev.freshet.cli.common.Terminal;
import dev.freshet.jdbc.internal.outbox.OutboxTable;
import dev.freshet.jdbc.internal.sql.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** What {@code doctor} finds out about the outbox. It changes no row. */
final class OutboxCheck {
  static final String CHECK = "outbox";

  /** Far longer than a node that is connected takes to deliver a row. */
  private static final Duration OVERDUE = Duration.ofSeconds(5);

  private OutboxCheck() {}

  static Finding run(Connection connection, String name, String namespace) throws SQLException {
    var table = new OutboxTable(Dialect.of(connection), name, namespace);
    try {
      table.check(connection);
    } catch (SQLException e) {
      return Finding.failure(
          CHECK,
          Terminal.message(e),
          "Check --outbox-table. Create the table, and grant SELECT, INSERT and DELETE on it: "
              + table.ddl().replaceAll("\\s+", " "));
    }
    OutboxTable.Owed owed = table.owed(connection);
    if (owed.longest().compareTo(OVERDUE) < 0) {
      return Finding.ok(CHECK, name + " is usable. Invalidations owed: " + owed.rows());
    }
    return Finding.failure(
        CHECK,
        "invalidations owed: %d, the oldest for %s"
            .formatted(owed.rows(), Output.duration(owed.longest())),
        "Start a node with a wrapped DataSource that reaches both this database and Redis.");
  }
}
