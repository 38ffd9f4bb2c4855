package dev.freshet.cdc;

import static java.util.stream.Collectors.joining;

import dev.freshet.internal.value.Digest;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** PostgreSQL's WAL, read through a logical slot, which remembers the exact position itself. */
final class PostgresLog implements ChangeLog {
  private static final String INSUFFICIENT_PRIVILEGE = "42501";
  private static final String SLOT = " FROM pg_replication_slots WHERE slot_name = ?";

  private final Address address;
  private final Sql sql;
  private final String id;
  private final PostgresTables tables;

  PostgresLog(Address address, Sql sql, String id) throws SQLException {
    this.address = address;
    this.sql = sql;
    this.id = id;
    this.tables = new PostgresTables(sql);
    if (sql.metaData().getDatabaseMajorVersion() < 14) {
      throw new SetupException("The follower needs PostgreSQL 14 or later. Upgrade the server.");
    }
    // A beat need not wait for a standby, nor a new slot give up on long transactions.
    sql.run("SET synchronous_commit = local; SET statement_timeout = 0");
  }

  @Override
  public Plan check(List<Mapping> mappings) throws SQLException {
    checkServer();
    List<Plan.Route> routes = new ArrayList<>();
    for (Mapping mapping : mappings) {
      routes.add(tables.route(mapping));
    }
    return new Plan(routes, List.of());
  }

  private void checkServer() throws SQLException {
    if (sql.isTrue("SELECT pg_is_in_recovery()")) {
      throw new SetupException("%s is a standby. Give the URL of the primary.", address);
    }
    String level = sql.text("SHOW wal_level");
    if (!level.equals("logical")) {
      throw new SetupException(
          "wal_level is %s. Run ALTER SYSTEM SET wal_level = logical; and restart PostgreSQL.",
          level);
    }
    // A commit would wait for the follower, and the follower for that commit to be visible.
    if (sql.text("SHOW synchronous_standby_names").contains("*")) {
      throw new SetupException(
          "synchronous_standby_names has *, which would count the follower as a standby. Name the"
              + " standbys: ALTER SYSTEM SET synchronous_standby_names = 'NAME';"
              + " SELECT pg_reload_conf();");
    }
    // Amazon RDS grants a role in place of the attribute.
    if (!sql.isTrue(
        """
        SELECT bool_or(rolname = current_user AND (rolsuper OR rolreplication)
          OR rolname = 'rds_replication' AND pg_has_role(oid, 'member')) FROM pg_roles
        """)) {
      throw new SetupException(
          "The user may not read the WAL. Run: ALTER ROLE %s REPLICATION;",
          sql.text("SELECT quote_ident(current_user)"));
    }
  }

  @Override
  public boolean tryLock() throws SQLException {
    sql.run("SET idle_session_timeout = '" + LOCK_SECONDS + "s'");
    long key = ByteBuffer.wrap(Digest.sha256(id)).getLong();
    return sql.isTrue("SELECT pg_try_advisory_lock(" + key + ")");
  }

  @Override
  public Optional<Table> find(String name) throws SQLException {
    return tables.find(name);
  }

  @Override
  public void subscribe(Set<Table> wanted) throws SQLException {
    evictReader();
    Set<Table> published = new HashSet<>();
    sql.rows(
            """
            SELECT schemaname, tablename FROM pg_publication_tables JOIN pg_publication USING (pubname)
            WHERE pubname = ? AND pubinsert AND pubupdate AND pubdelete AND pubtruncate AND pubviaroot
            """,
            id)
        .forEach(row -> published.add(new Table(row.get(0), row.get(1))));
    if (published.containsAll(wanted)) {
      return;
    }
    String statements =
        ("DROP PUBLICATION IF EXISTS %1$s; CREATE PUBLICATION %1$s FOR TABLE %2$s"
                + " WITH (publish_via_partition_root);")
            .formatted(id, wanted.stream().map(table -> table.quoted('"')).collect(joining(", ")));
    runAsOwner("publish the tables", statements);
  }

  private void runAsOwner(String purpose, String statements) throws SQLException {
    try {
      sql.run(statements);
    } catch (SQLException e) {
      if (INSUFFICIENT_PRIVILEGE.equals(e.getSQLState())) {
        throw new SetupException(
            "The user may not %s. As a superuser, run: %s", purpose, statements);
      }
      throw e;
    }
  }

  /** A follower that froze, and so lost the lock, may still have the slot open. */
  private void evictReader() throws SQLException {
    sql.run("SELECT pg_terminate_backend(active_pid, 5000)" + SLOT + " AND active", id);
  }

  @Override
  public String signature(Set<Table> followed) throws SQLException {
    Set<String> sorted = new TreeSet<>();
    for (Table table : followed) {
      sorted.add(tables.signature(table, id));
    }
    return String.join(" ", sorted);
  }

  @Override
  public boolean reaches(String position) throws SQLException {
    return sql.isTrue("SELECT wal_status <> 'lost'" + SLOT, id);
  }

  @Override
  public String startAfresh() throws SQLException {
    dropSlot();
    if (sql.isTrue(
        "SELECT count(*) >= current_setting('max_replication_slots')::int FROM pg_replication_slots")) {
      throw new SetupException(
          "Every replication slot is taken. Run ALTER SYSTEM SET max_replication_slots = %d; and"
              + " restart PostgreSQL.",
          Integer.parseInt(sql.text("SHOW max_replication_slots")) + 1);
    }
    return sql.text("SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput')", id);
  }

  private boolean dropSlot() throws SQLException {
    return !sql.rows("SELECT pg_drop_replication_slot(slot_name)" + SLOT, id).isEmpty();
  }

  @Override
  public String end() throws SQLException {
    return sql.text("SELECT pg_current_wal_insert_lsn()");
  }

  @Override
  public Map<String, String> connector(String position) {
    Map<String, String> settings = new HashMap<>();
    address.parameters.forEach((name, value) -> settings.put("database." + name, value));
    settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
    settings.put("database.dbname", address.database);
    settings.put("plugin.name", "pgoutput");
    settings.put("slot.name", id);
    settings.put("slot.max.retries", "0");
    settings.put("publication.name", id);
    settings.put("publication.autocreate.mode", "disabled");
    settings.put("lsn.flush.mode", "connector");
    settings.put("status.update.interval.ms", "1000");
    // With no offset, only this mode starts at the slot. no_data would skip to the end of the WAL.
    settings.put("snapshot.mode", "configuration_based");
    settings.put("snapshot.mode.configuration.based.start.stream", "true");
    return settings;
  }

  @Override
  public boolean areVisible(List<Change> changes) throws SQLException {
    // The text is xmin:xmax:xip,xip. The WAL has only the low 32 bits of each id, which wrap
    // around.
    List<Integer> snapshot =
        Pattern.compile("[:,]")
            .splitAsStream(sql.text("SELECT pg_current_snapshot()"))
            .map(xid -> (int) Long.parseLong(xid))
            .toList();
    int firstUnfinished = snapshot.get(1);
    Set<Integer> running = Set.copyOf(snapshot.subList(2, snapshot.size()));
    return changes.stream()
        .map(change -> (int) Long.parseLong(change.transaction()))
        .allMatch(xid -> xid - firstUnfinished < 0 && !running.contains(xid));
  }

  @Override
  public long retainedBytes() throws SQLException {
    String bytes = sql.text("SELECT greatest(0, pg_current_wal_lsn() - restart_lsn)" + SLOT, id);
    return bytes.isEmpty() ? 0 : Long.parseLong(bytes);
  }

  @Override
  public boolean unsubscribe() throws SQLException {
    evictReader();
    boolean found = dropSlot();
    runAsOwner(
        "drop the publication, though the slot is gone", "DROP PUBLICATION IF EXISTS " + id + ";");
    return found;
  }
}
