package dev.freshet.spi;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * A table of one namespace's invalidations that the store may have missed. Any node delivers its
 * rows, and delivering twice is harmless. Its statements are never reported to a {@link Session}.
 */
public interface Outbox {
  /** One owed key. Rows added together share a random batch id. */
  record Row(long batch, Key key) {}

  /**
   * Adds a row for each key, due after the delay by the database's clock. Rows with no delay are
   * due at once, whatever that clock does.
   */
  void add(long batch, List<Key> keys, Duration delay) throws SQLException;

  /** Returns up to {@code limit} committed rows that are due, oldest first. */
  List<Row> due(int limit) throws SQLException;

  /** Removes those of the rows that are still there. */
  void remove(List<Row> rows) throws SQLException;

  /** Whether any row of the batch is there now, rather than in some older snapshot. */
  boolean holds(long batch) throws SQLException;
}
