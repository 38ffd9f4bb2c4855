package dev.freshet.jdbc.internal.replica;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Reads the primary's position, one query at a time. Callers share a query, but only one that was
 * sent after they arrived: one already on its way may have missed a commit that they must see.
 */
final class PrimaryPosition {
  private static final int LONGEST_WAIT_SECONDS = 1;

  interface Query {
    Position send() throws SQLException;
  }

  private record Reading(long number, Position position) {}

  private final Query query;
  private final ReentrantLock querying = new ReentrantLock();
  private final AtomicLong sent = new AtomicLong();
  private @Nullable Reading latest;

  PrimaryPosition(Query query) {
    this.query = query;
  }

  Position read() throws SQLException {
    long sentBeforeArrival = sent.get();
    lock();
    try {
      if (latest == null || latest.number() <= sentBeforeArrival) {
        long number = sent.incrementAndGet();
        latest = new Reading(number, query.send());
      }
      return latest.position();
    } finally {
      querying.unlock();
    }
  }

  long queries() {
    return sent.get();
  }

  private void lock() throws SQLException {
    try {
      if (!querying.tryLock(LONGEST_WAIT_SECONDS, SECONDS)) {
        throw new SQLTimeoutException("The primary is slow to tell its position");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("Interrupted while waiting for the primary's position", e);
    }
  }
}
