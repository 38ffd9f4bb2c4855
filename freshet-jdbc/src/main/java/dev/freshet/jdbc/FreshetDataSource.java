package dev.freshet.jdbc;

import static java.util.Objects.requireNonNull;

import dev.freshet.Freshet;
import dev.freshet.error.FreshetException;
import dev.freshet.jdbc.internal.outbox.OutboxTable;
import dev.freshet.jdbc.internal.outbox.PooledOutbox;
import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.jdbc.internal.sql.ReadOnlyFunctions;
import dev.freshet.jdbc.internal.watch.Watcher;
import dev.freshet.spi.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A data source whose transactions the cache can see. An invalidation inside one takes effect at
 * its commit, a rollback leaves the cache alone, and neither uncommitted data nor an old snapshot
 * is ever stored.
 *
 * <p>Wrap the connection pool itself, and give the wrapper to everything that used the pool,
 * transaction managers included. The pool stays yours to close, after the {@link Freshet}.
 * Thread-safe.
 */
public final class FreshetDataSource extends ForwardingDataSource {
  final Watcher watcher;

  private FreshetDataSource(DataSource pool, Watcher watcher) {
    super(pool);
    this.watcher = watcher;
  }

  /**
   * Wraps a pool with the default options.
   *
   * @throws FreshetException if the store is shared and the outbox cannot be set up
   */
  public static FreshetDataSource wrap(Freshet freshet, DataSource pool) {
    return builder(freshet, pool).build();
  }

  /** Starts wrapping a pool with other options. */
  public static Builder builder(Freshet freshet, DataSource pool) {
    return new Builder(requireNonNull(freshet, "freshet").database(), pool);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return watcher.watch(target.getConnection());
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return watcher.watch(target.getConnection(user, password));
  }

  /**
   * The options of a {@link FreshetDataSource}. Those of the outbox need a shared store to matter.
   */
  public static final class Builder {
    private static final Logger logger = LoggerFactory.getLogger("dev.freshet");

    private final Database database;
    private final DataSource pool;
    private final List<String> readOnlyFunctions = new ArrayList<>();
    private DataSource outboxPool;
    private String outboxTable = OutboxTable.DEFAULT_NAME;
    private boolean everyWrite;
    private boolean outboxConfigured;
    private boolean outboxOff;

    Builder(Database database, DataSource pool) {
      if (requireNonNull(pool, "pool") instanceof ForwardingDataSource) {
        throw new IllegalArgumentException(
            "This data source is Freshet's own already. Wrap the connection pool, once.");
      }
      this.database = database;
      this.pool = pool;
      this.outboxPool = pool;
    }

    /**
     * Names SQL functions, without their schema, that change no data. A query that calls any other
     * function, bar the common built-in ones, counts as a write.
     */
    public Builder readOnlyFunctions(String... names) {
      for (String name : names) {
        if (name.contains(".")) {
          throw new IllegalArgumentException("Name the function without its schema: " + name);
        }
        readOnlyFunctions.add(name);
      }
      return this;
    }

    /**
     * Names the outbox's table, with or without a schema. The default is {@code freshet_outbox}.
     */
    public Builder outboxTable(String name) {
      outboxTable = OutboxTable.requireName(name);
      return configuresOutbox();
    }

    /**
     * Adds outbox rows to every write, not only to those that cannot reach the store. This repairs
     * the entry of a writer that dies after its commit and whose mark the store has lost.
     */
    public Builder outboxOnEveryWrite() {
      everyWrite = true;
      return configuresOutbox();
    }

    /**
     * Polls the outbox through another pool, which must lead to the same database as the same user.
     * Use it if the main pool can be exhausted, which would hold up the polls.
     */
    public Builder outboxPool(DataSource pool) {
      if (requireNonNull(pool, "pool") instanceof ForwardingDataSource) {
        throw new IllegalArgumentException("The outbox needs a plain pool, not a wrapped one.");
      }
      outboxPool = pool;
      return configuresOutbox();
    }

    /**
     * Does without the outbox. A writer that is cut off from a store that other nodes still reach
     * then leaves them stale values, until it reconnects or the entries expire.
     */
    public Builder withoutOutbox() {
      outboxOff = true;
      return requireNoConflict();
    }

    /**
     * Wraps the pool. With a shared store, this also creates the outbox's table if it is missing,
     * and starts delivering its rows.
     *
     * @throws FreshetException if the outbox cannot be set up
     */
    public FreshetDataSource build() {
      PooledOutbox outbox = outboxOff || !database.isShared() ? null : openOutbox();
      Watcher watcher = new Watcher(database, new ReadOnlyFunctions(readOnlyFunctions), outbox);
      watcher.startOutbox(everyWrite);
      return new FreshetDataSource(pool, watcher);
    }

    private @Nullable PooledOutbox openOutbox() {
      try {
        Dialect dialect;
        try (Connection connection = outboxPool.getConnection()) {
          dialect = Dialect.of(connection);
        }
        if (dialect != Dialect.OTHER) {
          return PooledOutbox.open(
              new OutboxTable(dialect, outboxTable, database.namespace()), outboxPool);
        }
      } catch (SQLException e) {
        throw new FreshetException(
            "Freshet cannot reach the database to set up its outbox. Start the database first, or"
                + " use withoutOutbox(). "
                + e.getMessage(),
            e);
      }
      String unsupported = "The outbox needs PostgreSQL, MySQL, MariaDB or H2.";
      if (outboxConfigured) {
        throw new FreshetException(unsupported + " Use withoutOutbox() with this database.");
      }
      logger.warn(
          "{} Without it, a writer that is cut off from the store can leave other nodes with stale"
              + " values. Accept that with withoutOutbox(), or see refuseDegradedWrites().",
          unsupported);
      return null;
    }

    private Builder configuresOutbox() {
      outboxConfigured = true;
      return requireNoConflict();
    }

    private Builder requireNoConflict() {
      if (outboxOff && outboxConfigured) {
        throw new IllegalStateException(
            "withoutOutbox() conflicts with the other outbox options. Remove one or the other.");
      }
      return this;
    }
  }
}
