package dev.freshet.cdc;

import dev.freshet.spi.Key;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What the catalog of MariaDB or MySQL says about the mapped tables. */
final class BinaryLogTables {
  private final Sql sql;
  private final String database;

  BinaryLogTables(Sql sql, String database) {
    this.sql = sql;
    this.database = database;
  }

  Optional<Table> find(String name) throws SQLException {
    String[] parts = name.replace("`", "").split("\\.", 2);
    return sql
        .rows(
            """
            SELECT table_schema, table_name FROM information_schema.tables
            WHERE table_schema = ? AND table_name = ? AND table_type <> 'VIEW'
            """,
            parts.length == 2 ? parts[0] : database,
            parts[parts.length - 1])
        .stream()
        .map(row -> new Table(row.get(0), row.get(1)))
        .findFirst();
  }

  Plan plan(List<Mapping> mappings) throws SQLException {
    List<Plan.Route> routes = new ArrayList<>();
    List<Plan.Cascade> cascades = new ArrayList<>();
    for (Mapping mapping : mappings) {
      Table table = require(mapping.table);
      List<String> available = sql.column("SHOW COLUMNS FROM " + table.quoted('`'));
      routes.add(Plan.Route.of(mapping, table, available));
      cascades.addAll(cascadesInto(table, mapping.wide));
    }
    var plan = new Plan(routes, cascades.stream().distinct().toList());
    for (Table table : plan.columns().keySet()) {
      checkReadable(table);
    }
    return plan;
  }

  /** Debezium would start, and then fail on every change to one of these MariaDB tables. */
  private void checkReadable(Table table) throws SQLException {
    if (has(table, "tables", "table_type = 'SYSTEM VERSIONED'")
        && !has(table, "columns", "generation_expression = 'ROW START'")) {
      throw new SetupException(
          "The changes of %s cannot be read, as its system versioning has hidden columns. Declare"
              + " its ROW START and ROW END columns.",
          table);
    }
    if (has(table, "statistics", "index_type = 'HASH' AND non_unique = 0")
        && has(table, "tables", "engine IN ('InnoDB', 'MyISAM')")) {
      throw new SetupException(
          "The changes of %s cannot be read, as a unique key USING HASH gives it a hidden column."
              + " Put that key on a prefix, or on a generated column that holds the hash.",
          table);
    }
    if (has(table, "columns", "column_type LIKE '%COMPRESSED*/'")) {
      throw new SetupException(
          "The changes of %s cannot be read, as it has a COMPRESSED column. Use PAGE_COMPRESSED"
              + " instead.",
          table);
    }
  }

  private boolean has(Table table, String view, String condition) throws SQLException {
    return sql.isTrue(
        "SELECT count(*) > 0 FROM information_schema.%s WHERE table_schema = ? AND table_name = ? AND %s"
            .formatted(view, condition),
        table.schema(),
        table.name());
  }

  private Table require(String name) throws SQLException {
    return find(name)
        .orElseThrow(
            () ->
                new SetupException(
                    "The user sees no table %1$s. Check its name and case, or run: GRANT SELECT ON"
                        + " %1$s TO the user. For a view, map the tables behind it.",
                    name));
  }

  /** InnoDB carries out a foreign key's action without logging the rows that it changes. */
  private List<Plan.Cascade> cascadesInto(Table mapped, Key wide) throws SQLException {
    List<Plan.Cascade> cascades = new ArrayList<>();
    Set<Table> seen = new HashSet<>(Set.of(mapped));
    Deque<Table> children = new ArrayDeque<>(seen);
    while (!children.isEmpty()) {
      for (Plan.Cascade cascade : actingKeysOf(children.remove(), wide)) {
        cascades.add(cascade);
        if (seen.add(cascade.parent())) {
          children.add(require(cascade.parent().toString()));
        }
      }
    }
    return cascades;
  }

  private List<Plan.Cascade> actingKeysOf(Table child, Key wide) throws SQLException {
    List<Plan.Cascade> cascades = new ArrayList<>();
    try (ResultSet key =
        sql.metaData().getImportedKeys(child.schema(), child.schema(), child.name())) {
      while (key.next()) {
        boolean onDelete = acts(key.getInt("DELETE_RULE"));
        boolean onUpdate = acts(key.getInt("UPDATE_RULE"));
        if (onDelete || onUpdate) {
          String schema =
              Objects.toString(key.getString("PKTABLE_SCHEM"), key.getString("PKTABLE_CAT"));
          var parent = new Table(schema, key.getString("PKTABLE_NAME"));
          List<String> columns = List.of(key.getString("PKCOLUMN_NAME"));
          cascades.add(new Plan.Cascade(parent, columns, onDelete, onUpdate, wide));
        }
      }
    }
    return cascades;
  }

  private static boolean acts(int rule) {
    return rule != DatabaseMetaData.importedKeyRestrict
        && rule != DatabaseMetaData.importedKeyNoAction;
  }
}
