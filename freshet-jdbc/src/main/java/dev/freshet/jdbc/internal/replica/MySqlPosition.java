package dev.freshet.jdbc.internal.replica;

import dev.freshet.jdbc.internal.sql.Answer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** MySQL's set of executed GTIDs. Each names its server by UUID, so no stranger can have them. */
record MySqlPosition(String executed) implements Position {
  static MySqlPosition read(Connection primary) throws SQLException {
    List<String> row = Answer.to("SELECT @@global.gtid_executed, @@global.gtid_mode", primary);
    if (!row.get(1).equals("ON") || row.get(0).isEmpty()) {
      throw new SQLException("The primary has no GTIDs. Start it with log_bin and gtid_mode=ON");
    }
    return new MySqlPosition(row.get(0));
  }

  @Override
  public boolean isReachedBy(Connection replica, PrimaryPosition primary) throws SQLException {
    return Answer.to("SELECT GTID_SUBSET(?, @@global.gtid_executed)", replica, executed)
        .get(0)
        .equals("1");
  }
}
