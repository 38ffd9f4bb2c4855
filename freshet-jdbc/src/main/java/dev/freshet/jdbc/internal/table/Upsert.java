package dev.freshet.jdbc.internal.table;

import static java.util.stream.Collectors.joining;

import dev.freshet.jdbc.internal.sql.Dialect;
import java.util.Collections;
import java.util.List;

/** Each database's way to insert a row or replace it. */
public final class Upsert {
  private Upsert() {}

  /** The names are quoted. The parameters are the key, and then the other columns. */
  public static String sql(Dialect dialect, String table, String key, List<String> others) {
    String columns = key + each(others, ", %s");
    String values =
        "VALUES (" + String.join(", ", Collections.nCopies(1 + others.size(), "?")) + ")";
    String insert = "INSERT INTO %s (%s) %s".formatted(table, columns, values);
    return switch (dialect) {
      case POSTGRESQL ->
          "%s ON CONFLICT (%s) DO %s"
              .formatted(
                  insert,
                  key,
                  others.isEmpty()
                      ? "NOTHING"
                      : "UPDATE SET" + each(others, ", %1$s = EXCLUDED.%1$s").substring(1));
      // Any unique key triggers the update, which must then fail rather than change another row.
      // An overflow does that in every SQL mode.
      case MARIADB, MYSQL ->
          "%1$s ON DUPLICATE KEY UPDATE %2$s = IF(%2$s = VALUES(%2$s), %2$s, %3$s)%4$s"
              .formatted(
                  insert,
                  key,
                  "~0 + (" + key + " IS NOT NULL)",
                  each(others, ", %1$s = VALUES(%1$s)"));
      default -> "MERGE INTO %s (%s) KEY (%s) %s".formatted(table, columns, key, values);
    };
  }

  private static String each(List<String> columns, String pattern) {
    return columns.stream().map(column -> pattern.formatted(column)).collect(joining());
  }
}
