package dev.freshet.cdc;

import static java.util.stream.Collectors.joining;

import dev.freshet.cdc.internal.StartingOffset;
import dev.freshet.internal.value.Digest;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The binary log of MariaDB or MySQL. A position is a file and an offset, as in log.000002:345. On
 * MySQL, a space and the executed GTIDs follow.
 */
abstract class BinaryLog implements ChangeLog {
  private static final Pattern POSITION =
      Pattern.compile("([^\"\\\\]+)\\.(\\d+):(\\d+)(?: ([\\w:,-]+))?");
  private static final Pattern GLOBAL_GRANT = Pattern.compile("GRANT (.*?) ON \\*\\.\\* TO .*");

  final Address address;
  final Sql sql;

  private final String id;

  BinaryLog(Address address, Sql sql, String id) {
    this.address = address;
    this.sql = sql;
    this.id = id;
  }

  /** The global variables that only this server needs, with their values. */
  abstract Map<String, String> ownSettings();

  /** The privilege to ask where the log ends. */
  abstract String monitorPrivilege();

  /** The statement that asks where the log ends. */
  abstract String statusStatement() throws SQLException;

  abstract Map<String, String> ownConnector();

  @Override
  public Plan check(List<Mapping> mappings) throws SQLException {
    checkSettings();
    checkPrivileges();
    var tables = new BinaryLogTables(sql, address.database);
    Plan plan = tables.plan(mappings);
    checkLogged(address.database);
    for (Table table : plan.columns().keySet()) {
      checkLogged(table.schema());
    }
    return plan;
  }

  private void checkSettings() throws SQLException {
    Map<String, String> actual = new HashMap<>();
    sql.rows("SHOW GLOBAL VARIABLES").forEach(row -> actual.put(row.get(0), row.get(1)));
    if (!"OFF".equals(actual.get("read_only"))) {
      throw new SetupException("%s is read-only. Give the URL of the primary.", address);
    }
    if (!"ON".equals(actual.get("log_bin"))) {
      throw new SetupException(
          "The binary log is off. Add log_bin and binlog_format=ROW to the [mysqld] section of the"
              + " server's configuration, and restart it.");
    }
    Map<String, String> needed = new TreeMap<>(ownSettings());
    needed.put("binlog_format", "ROW");
    needed.put("binlog_row_image", "FULL");
    needed.forEach(
        (name, value) -> {
          // A version that lacks a variable behaves as needed.
          if (!actual.getOrDefault(name, value).equals(value)) {
            throw new SetupException(
                "%1$s is %2$s. Put %1$s=%3$s in the [mysqld] section of the server's configuration,"
                    + " and restart it, since open sessions keep their old settings.",
                name, String.valueOf(actual.get(name)), value.isEmpty() ? "''" : value);
          }
        });
  }

  private void checkPrivileges() throws SQLException {
    String held =
        sql.column("SHOW GRANTS").stream()
            .map(GLOBAL_GRANT::matcher)
            .filter(Matcher::matches)
            .map(grant -> grant.group(1))
            .collect(joining(", "));
    List<String> needed = List.of("REPLICATION SLAVE", monitorPrivilege());
    if (!held.contains("ALL PRIVILEGES") && !needed.stream().allMatch(held::contains)) {
      throw new SetupException(
          "The user may not read the binary log. Run: GRANT %s ON *.* TO '%s';",
          String.join(", ", needed),
          sql.text("SELECT CURRENT_USER()").replaceFirst("@(?=[^@]*$)", "'@'"));
    }
  }

  private void checkLogged(String database) throws SQLException {
    List<String> status = sql.rows(statusStatement()).get(0);
    boolean logged =
        status.get(2).isEmpty()
            ? !List.of(status.get(3).split(",")).contains(database)
            : List.of(status.get(2).split(",")).contains(database);
    if (!logged) {
      throw new SetupException(
          "The binary log leaves out database %s. Remove binlog_do_db and binlog_ignore_db from the"
              + " server's configuration, and restart it.",
          database);
    }
  }

  @Override
  public boolean tryLock() throws SQLException {
    sql.run("SET SESSION wait_timeout = " + LOCK_SECONDS);
    return sql.isTrue("SELECT GET_LOCK(?, 0)", id);
  }

  @Override
  public Optional<Table> find(String name) throws SQLException {
    return new BinaryLogTables(sql, address.database).find(name);
  }

  @Override
  public void subscribe(Set<Table> tables) {
    // The log has every table, and the server ends an earlier reader with the same server id.
  }

  @Override
  public String signature(Set<Table> tables) throws SQLException {
    // After a failover, the same position would mean something else.
    return sql.text("SELECT @@server_id");
  }

  @Override
  public boolean reaches(String position) throws SQLException {
    Matcher parts = POSITION.matcher(position);
    return parts.matches()
        && sql.rows("SHOW BINARY LOGS").stream()
            .anyMatch(
                file ->
                    position.startsWith(file.get(0) + ':')
                        && Long.parseLong(file.get(1)) >= Long.parseLong(parts.group(3)));
  }

  @Override
  public String startAfresh() throws SQLException {
    return end();
  }

  @Override
  public String end() throws SQLException {
    List<String> status = sql.rows(statusStatement()).get(0);
    return position(status);
  }

  /** The position in a row of the status statement. */
  String position(List<String> status) {
    return status.get(0) + ':' + status.get(1);
  }

  static boolean isBefore(String position, String other) {
    return Comparator.<Matcher>comparingLong(parts -> Long.parseLong(parts.group(2)))
            .thenComparingLong(parts -> Long.parseLong(parts.group(3)))
            .compare(parse(position), parse(other))
        < 0;
  }

  private static Matcher parse(String position) {
    Matcher parts = POSITION.matcher(position);
    if (!parts.matches()) {
      throw new IllegalStateException("Not a position in a binary log: " + position);
    }
    return parts;
  }

  @Override
  public Map<String, String> connector(String position) {
    Matcher parts = parse(position);
    Map<String, String> settings = new HashMap<>();
    address.parameters.forEach(
        (name, value) ->
            settings.put((name.matches("user|password") ? "database." : "driver.") + name, value));
    settings.putAll(ownConnector());
    // Far above the ids that people give their replicas.
    int serverId = ByteBuffer.wrap(Digest.sha256(id)).getInt() >>> 2 | 1 << 30;
    settings.put("database.server.id", Integer.toString(serverId));
    String gtids = parts.group(4) == null ? "" : ",\"gtids\":\"" + parts.group(4) + '"';
    settings.put(
        StartingOffset.PROPERTY,
        "{\"file\":\"%s.%s\",\"pos\":%s%s}"
            .formatted(parts.group(1), parts.group(2), parts.group(3), gtids));

    // Today's definitions will do: the follower starts afresh at any DDL that says otherwise.
    settings.put("snapshot.mode", "recovery");
    settings.put("snapshot.locking.mode", "none");
    settings.put("schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory");
    settings.put("schema.history.internal.store.only.captured.tables.ddl", "true");
    settings.put("connect.keep.alive", "false");
    settings.put("bigint.unsigned.handling.mode", "precise");
    settings.put("enable.time.adjuster", "false");
    return settings;
  }

  @Override
  public long retainedBytes() {
    return 0;
  }

  @Override
  public boolean unsubscribe() {
    return false;
  }
}
