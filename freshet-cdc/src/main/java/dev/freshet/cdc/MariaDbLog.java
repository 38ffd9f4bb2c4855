package dev.freshet.cdc;

import dev.freshet.cdc.internal.MariaDbUuid;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What MariaDB's binary log does not share with MySQL's. */
final class MariaDbLog extends BinaryLog {
  MariaDbLog(Address address, Sql sql, String id) {
    super(address, sql, id);
  }

  @Override
  Map<String, String> ownSettings() {
    return Map.of("log_bin_compress", "OFF", "binlog_legacy_event_pos", "ON");
  }

  @Override
  String monitorPrivilege() {
    return "BINLOG MONITOR";
  }

  @Override
  String statusStatement() {
    return "SHOW MASTER STATUS";
  }

  @Override
  Map<String, String> ownConnector() {
    boolean legacyTls = Boolean.parseBoolean(address.parameter("useSsl", "false"));
    return Map.of(
        "connector.class",
        "io.debezium.connector.mariadb.MariaDbConnector",
        "converters",
        "uuid",
        "uuid.type",
        MariaDbUuid.class.getName(),
        "database.ssl.mode",
        address.parameter("sslMode", legacyTls ? "verify-full" : "disable").replace('_', '-'));
  }

  /**
   * Commits become visible in the log's order, and the snapshot position says how far they have.
   */
  @Override
  public boolean areVisible(List<Change> changes) throws SQLException {
    Map<String, String> status = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    sql.rows("SHOW STATUS LIKE 'binlog\\_snapshot\\_%'")
        .forEach(row -> status.put(row.get(0), row.get(1)));
    Change last = changes.get(changes.size() - 1);
    return isBefore(
        last.source("file") + ':' + last.source("pos"),
        status.get("binlog_snapshot_file") + ':' + status.get("binlog_snapshot_position"));
  }
}
