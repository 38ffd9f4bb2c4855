package dev.freshet.jdbc.internal.replica;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.freshet.jdbc.internal.sql.Ending;
import dev.freshet.jdbc.internal.sql.Loan;
import dev.freshet.jdbc.internal.watch.Watcher;
import dev.freshet.spi.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One replica's pool. Each connection is checked by itself, because the pool may lead to several
 * servers, or to another one than a moment ago.
 */
final class Replica {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");
  private static final long FIRST_PAUSE = MICROSECONDS.toNanos(200);
  private static final int ANSWER_TIMEOUT_MILLIS = 2_000;

  private final String name;
  private final DataSource pool;
  private final PrimaryPosition primary;
  private final Watcher watcher;
  private final Health health = new Health(System::nanoTime);

  Replica(String name, DataSource pool, PrimaryPosition primary, Watcher watcher) {
    this.name = name;
    this.pool = pool;
    this.primary = primary;
    this.watcher = watcher;
  }

  /** Whether the replica has not failed. One that has is probed, off the caller's thread. */
  boolean isUp() {
    if (health.claimProbe()) {
      Thread thread = new Thread(this::probe, "freshet-replica-probe");
      thread.setDaemon(true);
      thread.start();
    }
    return !health.isDown();
  }

  /** Returns a connection that has reached the position, or else null. */
  @Nullable Connection connect(Position position, long maxWait) {
    if (!health.enter()) {
      return null;
    }
    try {
      return connectIfReached(position, health.isWorthWaitingFor() ? maxWait : 0);
    } catch (SQLException e) {
      if (health.failed()) {
        logger.warn("Not using {} until it passes its check: {}", name, e.getMessage());
      }
      return null;
    } finally {
      health.leave();
    }
  }

  private @Nullable Connection connectIfReached(Position position, long maxWait)
      throws SQLException {
    try (Loan loan = Loan.from(pool)) {
      Connection connection = loan.connection();
      int usualTimeout = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, ANSWER_TIMEOUT_MILLIS);
      boolean reached;
      try (Ending restore = () -> connection.setNetworkTimeout(Runnable::run, usualTimeout)) {
        reached = await(position, connection, maxWait);
      }
      return reached ? loan.keep() : null;
    }
  }

  private boolean await(Position position, Connection connection, long maxWait)
      throws SQLException {
    long start = System.nanoTime();
    for (long pause = FIRST_PAUSE; !position.isReachedBy(connection, primary); pause *= 2) {
      long left = maxWait - (System.nanoTime() - start);
      if (left <= 0 || Thread.currentThread().isInterrupted()) {
        if (maxWait > 0) {
          health.waitedInVain(maxWait);
        }
        return false;
      }
      LockSupport.parkNanos(Math.min(pause, left));
    }
    return true;
  }

  private void probe() {
    boolean works = false;
    try (Connection connection = connectIfReached(primary.read(), 0)) {
      works = true; // It may be behind, but that is for each load to find out.
      logger.info("Using {} again", name);
    } catch (SQLException e) {
      logger.debug("Still not using {}: {}", name, e.getMessage());
    } finally {
      health.probed(works);
    }
  }

  Connection watch(Connection connection, Session view) throws SQLException {
    return watcher.watch(connection, view);
  }
}
