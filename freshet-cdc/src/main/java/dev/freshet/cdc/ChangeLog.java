package dev.freshet.cdc;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What differs between databases, on one connection to the primary. */
interface ChangeLog {
  /** The server ends a session that is silent this long, so a frozen follower loses its lock. */
  int LOCK_SECONDS = 15;

  /**
   * Picks the server's kind.
   *
   * @param id names the follower's lock, and on PostgreSQL its slot and publication
   */
  static ChangeLog of(Address address, Sql sql, String id) throws SQLException {
    if (address.isPostgres()) {
      return new PostgresLog(address, sql, id);
    }
    boolean isMariaDb = sql.text("SELECT VERSION()").contains("MariaDB");
    if (isMariaDb != address.driver.equals("mariadb")) {
      throw new SetupException(
          "The server is %s. Start its URL with jdbc:%s.",
          isMariaDb ? "MariaDB" : "MySQL", isMariaDb ? "mariadb" : "mysql");
    }
    return isMariaDb ? new MariaDbLog(address, sql, id) : new MySqlLog(address, sql, id);
  }

  /**
   * Checks the server's settings, the user's privileges and the tables, changing nothing.
   *
   * @throws SetupException with the fix
   */
  Plan check(List<Mapping> mappings) throws SQLException;

  /** Takes the lock of the active follower, which lasts as long as the connection. */
  boolean tryLock() throws SQLException;

  /** The table of that name, if there is one. */
  Optional<Table> find(String name) throws SQLException;

  /** Makes the change log carry these tables, and takes it from any earlier follower. */
  void subscribe(Set<Table> tables) throws SQLException;

  /** Text that changes when these tables, or the server, do in a way that the log does not show. */
  String signature(Set<Table> tables) throws SQLException;

  /** Whether the log still holds everything after a position. */
  boolean reaches(String position) throws SQLException;

  /** Gives up the past, and returns a position from which the log can be read. */
  String startAfresh() throws SQLException;

  /** A position after every commit so far, and before any to come. */
  String end() throws SQLException;

  /** Debezium's settings for reading from a position. */
  Map<String, String> connector(String position);

  /** Whether a new query sees the commits of all these changes, which are in the log's order. */
  boolean areVisible(List<Change> changes) throws SQLException;

  /** How much of the log the server keeps for this follower's sake. */
  long retainedBytes() throws SQLException;

  /** Removes whatever the server keeps for this follower, and returns whether there was any. */
  boolean unsubscribe() throws SQLException;
}
