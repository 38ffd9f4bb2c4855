package dev.freshet.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.jdbc.FreshetDataSource;
import dev.freshet.monitor.CacheStats;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.ToLongFunction;
import javax.sql.DataSource;
import org.awaitility.core.ConditionFactory;

/** One instance of a small application: a node, a connection pool and a cache of items. */
final class App implements AutoCloseable {
  record Item(long id, long version, String body) {}

  /** How the application is tied to its database. */
  enum Wiring {
    /** Through a wrapped DataSource, which has an outbox. */
    WRAPPED,
    /** Not at all: the node sees only calls of {@code write}. */
    PLAIN
  }

  final Freshet freshet;
  final DataSource database;
  final Cache<Long, Item> items;

  private final HikariDataSource pool = new HikariDataSource();

  App(FreshetBuilder node, String jdbcUrl, Wiring wiring) {
    pool.setJdbcUrl(jdbcUrl);
    pool.setMinimumIdle(1);
    freshet = node.build();
    database = wiring == Wiring.WRAPPED ? FreshetDataSource.wrap(freshet, pool) : pool;
    items = freshet.cache("item", Long.class, Item.class).build(this::select);
  }

  /** Polls on the calling thread, and lets a failed assertion in the condition end the test. */
  static ConditionFactory soon() {
    return await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(30));
  }

  long version(long id) {
    return items.get(id).version();
  }

  void write(long id, long version) throws SQLException {
    items.write(id, () -> update(id, version));
  }

  void writeInTransaction(long id, long version) throws SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      update(connection, id, version);
      items.invalidate(id);
      connection.commit();
    }
  }

  /** Reads until the near tier answers. Every read on the way must give this version too. */
  void assertCaches(long id, long version) {
    assertReadsUntil(CacheStats::nearHits, id, version);
  }

  /** Like {@link #assertCaches}, for a value that another node has put in the store. */
  void assertFindsInStore(long id, long version) {
    assertReadsUntil(CacheStats::storeHits, id, version);
  }

  private void assertReadsUntil(ToLongFunction<CacheStats> hits, long id, long version) {
    long before = hits.applyAsLong(items.stats());
    soon()
        .until(
            () -> {
              assertThat(version(id)).as("the version of item %d", id).isEqualTo(version);
              return hits.applyAsLong(items.stats()) > before;
            });
  }

  Item select(long id) throws SQLException {
    try (Connection connection = database.getConnection()) {
      return select(connection, id);
    }
  }

  static Item select(Connection connection, long id) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT version, body FROM item WHERE id = ?")) {
      query.setLong(1, id);
      try (ResultSet row = query.executeQuery()) {
        return row.next() ? new Item(id, row.getLong(1), row.getString(2)) : null;
      }
    }
  }

  void update(long id, long version) throws SQLException {
    try (Connection connection = database.getConnection()) {
      update(connection, id, version);
    }
  }

  static void update(Connection connection, long id, long version) throws SQLException {
    try (PreparedStatement update =
        connection.prepareStatement("UPDATE item SET version = ? WHERE id = ?")) {
      update.setLong(1, version);
      update.setLong(2, id);
      update.executeUpdate();
    }
  }

  @Override
  public void close() {
    freshet.close();
    pool.close();
  }
}
