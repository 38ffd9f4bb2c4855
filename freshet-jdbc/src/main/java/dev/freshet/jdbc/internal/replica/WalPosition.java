package dev.freshet.jdbc.internal.replica;

import dev.freshet.jdbc.internal.sql.Answer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A position in PostgreSQL's write-ahead log. An LSN means something only within one cluster and
 * one timeline.
 *
 * @param database the cluster's system identifier and the database's name
 */
record WalPosition(String database, long timeline, long lsn) implements Position {
  /** The header of a segment's first page. Other pages have a shorter one. */
  private static final int LONGEST_PAGE_HEADER = 40;

  private static final String DATABASE =
      "(SELECT system_identifier FROM pg_control_system()) || '/' || current_database()";

  // The insert position, since an asynchronous commit is visible before it is written or flushed.
  private static final String ON_PRIMARY =
      """
      SELECT %s, left(pg_walfile_name(pg_current_wal_insert_lsn()), 8),
             pg_current_wal_insert_lsn() - '0/0', current_setting('wal_block_size')
      """
          .formatted(DATABASE);

  // The control file's timeline lags, so only the receiver can tell whom a standby follows now.
  private static final String ON_REPLICA =
      """
      SELECT %s, pg_last_wal_replay_lsn() - '0/0',
             (SELECT received_tli FROM pg_stat_wal_receiver WHERE status = 'streaming'),
             pg_is_in_recovery()::text, pg_has_role('pg_read_all_stats', 'USAGE')::text
      """
          .formatted(DATABASE);

  static WalPosition read(Connection primary) throws SQLException {
    List<String> row = Answer.to(ON_PRIMARY, primary);
    return new WalPosition(
        row.get(0),
        Long.parseLong(row.get(1), 16),
        endOfLastRecord(Long.parseLong(row.get(2)), Integer.parseInt(row.get(3))));
  }

  /**
   * When a record ends with its page, the insert position is past the next page's header, which a
   * replica reaches only with some later record. No whole record fits in so few bytes, so whoever
   * has replayed to the start of that page has replayed the last record.
   */
  static long endOfLastRecord(long insertPosition, int pageSize) {
    long offset = insertPosition % pageSize;
    return offset <= LONGEST_PAGE_HEADER ? insertPosition - offset : insertPosition;
  }

  @Override
  public boolean isReachedBy(Connection replica, PrimaryPosition primary) throws SQLException {
    List<String> row = Answer.to(ON_REPLICA, replica);
    require(row.get(0).equals(database), "It is of another cluster or database than the primary");
    require(Boolean.parseBoolean(row.get(3)), "It is not a standby, or has been promoted");
    require(
        Boolean.parseBoolean(row.get(4)),
        "Its user may not see which timeline it follows. GRANT pg_read_all_stats TO that user");
    require(!row.get(2).isEmpty(), "It is not streaming from any server");
    require(Long.parseLong(row.get(2)) == timeline, "It is on another timeline than the primary");
    return Long.parseLong(row.get(1)) >= lsn;
  }

  private static void require(boolean condition, String otherwise) throws SQLException {
    if (!condition) {
      throw new SQLException(otherwise);
    }
  }
}
