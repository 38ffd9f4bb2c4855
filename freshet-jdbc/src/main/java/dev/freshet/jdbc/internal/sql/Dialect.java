package dev.freshet.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** The databases whose differences matter here. */
public enum Dialect {
  POSTGRESQL,
  MARIADB,
  MYSQL,
  H2,
  OTHER;

  /** Finds out what a connection leads to. */
  public static Dialect of(Connection connection) throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    return switch (database.getDatabaseProductName()) {
      case "PostgreSQL" -> POSTGRESQL;
      case "H2" -> H2;
      // Either driver may be talking to either server.
      case "MariaDB", "MySQL" ->
          database.getDatabaseProductVersion().contains("MariaDB") ? MARIADB : MYSQL;
      default -> OTHER;
    };
  }

  /** Whether this is MySQL or MariaDB. */
  public boolean isMySqlFamily() {
    return this == MARIADB || this == MYSQL;
  }

  /** Whether DDL, a procedure or a change of settings may commit an open transaction. */
  public boolean commitsImplicitly() {
    return this != POSTGRESQL;
  }

  /** Whether READ UNCOMMITTED does what it says. PostgreSQL runs it as READ COMMITTED. */
  public boolean hasDirtyReads() {
    return this != POSTGRESQL;
  }
}
