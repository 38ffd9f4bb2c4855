package dev.freshet.cdc;

import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A follower's row in the table {@code freshet_follower}. It is written only on the connection that
 * holds the lock, so a follower that has been replaced cannot move it.
 */
final class Bookmark {
  static final String TABLE = "freshet_follower";
  static final String BEAT = "beat";

  private static final String FORMAT = "1";
  private static final String DEFINITION =
      "CREATE TABLE IF NOT EXISTS "
          + TABLE
          + " (name varchar(64) PRIMARY KEY, format int NOT NULL, fingerprint varchar(64) NOT NULL,"
          + " log_position text NOT NULL, beat bigint NOT NULL);";

  private final Sql sql;
  private final ChangeLog log;
  private final String name;

  Bookmark(Sql sql, ChangeLog log, String name) {
    this.sql = sql;
    this.log = log;
    this.name = name;
  }

  /** Creates the table and the row where they are missing. */
  Table open() throws SQLException {
    try {
      if (log.find(TABLE).isEmpty()) {
        create();
      }
      String format = read("format");
      if (format.isEmpty()) {
        sql.run("INSERT INTO " + TABLE + " VALUES (?, " + FORMAT + ", '', '', 0)", name);
      } else if (!format.equals(FORMAT)) {
        throw new SetupException(
            "The row of '%s' in %s has format %s, from a later release. Run that release, or delete"
                + " the row to start afresh.",
            name, TABLE, format);
      }
      update("beat = 0");
    } catch (SQLException e) {
      // Class 42 is that of access rules.
      if (!Objects.toString(e.getSQLState(), "").startsWith("42")) {
        throw e;
      }
      throw new SetupException(
          "The user may not keep its position. Run: %s GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO"
              + " %s;",
          DEFINITION,
          TABLE,
          sql.text("SELECT CURRENT_USER").replaceFirst("(.*)@(.*)", "'$1'@'$2'"));
    }
    return log.find(TABLE).orElseThrow();
  }

  private void create() throws SQLException {
    try {
      sql.run(DEFINITION);
    } catch (SQLException e) {
      // On PostgreSQL, the loser of a race with another follower gets an error.
      if (log.find(TABLE).isEmpty()) {
        throw e;
      }
    }
  }

  /** Empty if no position is saved. */
  String fingerprint() throws SQLException {
    return log.find(TABLE).isEmpty() ? "" : read("fingerprint");
  }

  /** The position up to which everything has been delivered, if it was with this fingerprint. */
  Optional<String> position(String fingerprint) throws SQLException {
    return read("fingerprint").equals(fingerprint)
        ? Optional.of(read("log_position"))
        : Optional.empty();
  }

  void save(String fingerprint, String position) throws SQLException {
    update("fingerprint = ?, log_position = ?", fingerprint, position);
  }

  void forget() throws SQLException {
    save("", "");
  }

  /** Writes a number that the follower will meet again in the change log. */
  void beat(long number) throws SQLException {
    update("beat = " + number);
  }

  /** Returns whether there was a row. */
  boolean delete() throws SQLException {
    if (log.find(TABLE).isEmpty() || read("format").isEmpty()) {
      return false;
    }
    sql.run("DELETE FROM " + TABLE + " WHERE name = ?", name);
    return true;
  }

  private String read(String column) throws SQLException {
    return sql.text("SELECT " + column + " FROM " + TABLE + " WHERE name = ?", name);
  }

  private void update(String assignments, String... arguments) throws SQLException {
    sql.run(
        "UPDATE " + TABLE + " SET " + assignments + " WHERE name = ?",
        Stream.concat(Stream.of(arguments), Stream.of(name)).toArray(String[]::new));
  }
}
