package dev.freshet.cdc;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** What PostgreSQL's catalog says about the mapped tables. */
final class PostgresTables {
  /** The table that is the parameter, and its partitions at every level. */
  private static final String TREE =
      """
      WITH root AS (SELECT to_regclass(?) AS oid),
        tree AS (SELECT oid FROM root UNION SELECT relid FROM root, pg_partition_tree(root.oid))
      """;

  private final Sql sql;

  PostgresTables(Sql sql) {
    this.sql = sql;
  }

  Optional<Table> find(String name) throws SQLException {
    return sql
        .rows(
            """
            SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE c.oid = to_regclass(?) AND relkind IN ('r', 'p')
            """,
            name)
        .stream()
        .map(row -> new Table(row.get(0), row.get(1)))
        .findFirst();
  }

  Plan.Route route(Mapping mapping) throws SQLException {
    Table table =
        find(mapping.table)
            .orElseThrow(
                () ->
                    new SetupException(
                        "There is no table %s on the user's search path. Give its name as SQL takes"
                            + " it, with its schema if need be. For a view, map the tables behind it.",
                        mapping.table));
    String name = table.quoted('"');
    checkKind(name);
    // Generated columns are not in the WAL.
    List<String> available =
        sql.column(
            """
            SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?)
              AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
            """,
            name);
    Plan.Route route = Plan.Route.of(mapping, table, available);
    checkIdentity(name, route.columns());
    return route;
  }

  private void checkKind(String name) throws SQLException {
    String unlogged =
        sql.text(
            TREE + "SELECT oid FROM tree JOIN pg_class USING (oid) WHERE relpersistence <> 'p'",
            name);
    if (!unlogged.isEmpty()) {
      throw new SetupException(
          "Table %1$s writes no WAL. Run: ALTER TABLE %1$s SET LOGGED;", unlogged);
    }
    String root =
        sql.text(
            "SELECT pg_partition_root(oid) FROM pg_class WHERE oid = to_regclass(?) AND relispartition",
            name);
    if (!root.isEmpty()) {
      throw new SetupException("Table %s is a partition. Map %s instead.", name, root);
    }
    if (sql.isTrue(
        """
        SELECT count(*) > 0 FROM pg_inherits JOIN pg_class ON oid = inhparent
        WHERE oid = to_regclass(?) AND relkind = 'r'
        """,
        name)) {
      throw new SetupException(
          "Other tables inherit from %s, and the WAL names those instead. Map each of them.", name);
    }
  }

  /** Publishing a table that has no identity would also make PostgreSQL refuse its updates. */
  private void checkIdentity(String name, List<String> columns) throws SQLException {
    var fixes = new StringJoiner(" ");
    for (String partial :
        sql.column(
            TREE + "SELECT oid FROM tree JOIN pg_class USING (oid) WHERE relreplident <> 'f'",
            name)) {
      List<String> logged =
          sql.column(
              """
              SELECT attname FROM pg_class c JOIN pg_index ON indrelid = c.oid
                JOIN pg_attribute ON attrelid = c.oid AND attnum = ANY ((indkey::int2[])[:indnkeyatts - 1])
              WHERE c.oid = to_regclass(?) AND relreplident = 'd' AND indisprimary AND indimmediate
              """,
              partial);
      if (logged.isEmpty() || !logged.containsAll(columns)) {
        fixes.add("ALTER TABLE " + partial + " REPLICA IDENTITY FULL;");
      }
    }
    if (fixes.length() > 0) {
      throw new SetupException(
          "The WAL does not have the old %s of %s, only those of a primary key. Run: %s",
          columns.isEmpty() ? "values" : "values of " + String.join(", ", columns), name, fixes);
    }
  }

  /**
   * Changes with any DDL that alters what queries return: the WAL shows none of it. A column's xmin
   * tells of a rewrite that kept its type, and a partition's file of its TRUNCATE. The row type's
   * xmin tells of a rename that was undone, during which changes went by under another name. It is
   * left out while it is that of the table's creation, so that positions saved without it hold.
   */
  String signature(Table table, String publication) throws SQLException {
    return sql.text(
        TREE
            + """
            SELECT md5(string_agg(concat_ws(' ', c.oid, relreplident, relhassubclass AND relkind = 'r',
              CASE WHEN relispartition THEN relfilenode END,
              (SELECT t.xmin FROM pg_type t JOIN pg_attribute a ON attrelid = c.oid AND attname = 'ctid'
                WHERE t.oid = reltype AND NOT t.xmin = a.xmin),
              (SELECT array_agg(xmin::text ORDER BY attnum) FROM pg_attribute
                WHERE attrelid = c.oid AND attnum > 0),
              (SELECT array_agg(indexrelid) FROM pg_index WHERE indrelid = c.oid AND indisprimary),
              (SELECT concat_ws(' ', p.xmin, r.xmin) FROM pg_publication p
                JOIN pg_publication_rel r ON prpubid = p.oid WHERE pubname = ? AND prrelid = c.oid)
            ), ';' ORDER BY c.oid)) FROM tree JOIN pg_class c USING (oid)
            """,
        table.quoted('"'),
        publication);
  }
}
