package dev.freshet.cdc;

import static java.util.stream.Collectors.joining;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What MySQL's binary log does not share with MariaDB's. */
final class MySqlLog extends BinaryLog {
  MySqlLog(Address address, Sql sql, String id) {
    super(address, sql, id);
  }

  @Override
  Map<String, String> ownSettings() {
    return Map.of(
        "enforce_gtid_consistency", "ON",
        "gtid_mode", "ON",
        "binlog_order_commits", "ON",
        "binlog_row_value_options", "");
  }

  @Override
  String monitorPrivilege() {
    return "REPLICATION CLIENT";
  }

  @Override
  String statusStatement() throws SQLException {
    DatabaseMetaData server = sql.metaData();
    boolean renamed = server.getDatabaseMajorVersion() > 8 || server.getDatabaseMinorVersion() >= 2;
    return renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
  }

  /** Without the GTIDs, Debezium would start from the oldest that the server still has. */
  @Override
  String position(List<String> status) {
    return (super.position(status) + ' ' + status.get(4).replaceAll("\\s", "")).strip();
  }

  @Override
  Map<String, String> ownConnector() {
    return Map.of(
        "connector.class",
        "io.debezium.connector.mysql.MySqlConnector",
        "database.ssl.mode",
        address.parameter("sslMode", "preferred"));
  }

  /** A GTID counts as executed only once its transaction has committed in the storage engine. */
  @Override
  public boolean areVisible(List<Change> changes) throws SQLException {
    // The empty set is a subset of anything.
    if (changes.stream().anyMatch(change -> change.transaction().isEmpty())) {
      throw new IllegalStateException("A transaction has no GTID. Keep gtid_mode=ON.");
    }
    String gtids = changes.stream().map(Change::transaction).distinct().collect(joining(","));
    return sql.isTrue("SELECT GTID_SUBSET(?, @@GLOBAL.gtid_executed)", gtids);
  }
}
