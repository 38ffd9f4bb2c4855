package dev.freshet.jdbc.internal.watch;

import dev.freshet.jdbc.internal.outbox.PooledOutbox;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The outbox for invalidations that are part of no commit. A thread that has just written often
 * still holds its connection, and if enough such threads asked the pool for a second one, none
 * would get it. So an idle connection of the caller's is used before the pool.
 */
final class CallersOutbox implements Outbox {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");

  interface Use {
    boolean on(Outbox outbox) throws SQLException;
  }

  private final Watcher watcher;
  private final PooledOutbox pooled;

  CallersOutbox(Watcher watcher, PooledOutbox pooled) {
    this.watcher = watcher;
    this.pooled = pooled;
  }

  @Override
  public void add(long batch, List<Key> keys, Duration delay) throws SQLException {
    use(
        outbox -> {
          outbox.add(batch, keys, delay);
          return true;
        });
  }

  @Override
  public List<Row> due(int limit) throws SQLException {
    return pooled.due(limit);
  }

  @Override
  public void remove(List<Row> rows) throws SQLException {
    use(
        outbox -> {
          outbox.remove(rows);
          return true;
        });
  }

  @Override
  public boolean holds(long batch) throws SQLException {
    return use(outbox -> outbox.holds(batch));
  }

  private boolean use(Use use) throws SQLException {
    for (WatchedConnection connection : watcher.callersConnections()) {
      try {
        Boolean result = connection.lendIfIdle(pooled.table(), use);
        if (result != null) {
          return result;
        }
      } catch (SQLException e) {
        // It may be broken, or busy streaming rows.
        logger.debug("Could not reach the outbox through the caller's connection", e);
      }
    }
    return use.on(pooled);
  }
}
