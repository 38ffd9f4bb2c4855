package dev.freshet.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.behind.Backlog;
import dev.freshet.behind.Counter;
import dev.freshet.behind.Fence;
import dev.freshet.behind.QueueOptions;
import dev.freshet.monitor.Event;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableHelpersTest {
  record Product(long id, int price) {}

  enum Size {
    SMALL
  }

  record Order(
      String user, BigDecimal unitPrice, Instant placedAt, LocalDate due, Size size, Long group) {}

  @RegisterExtension final Resources resources = new Resources();
  @TempDir Path journal;

  private Freshet node() {
    return resources.add(Freshet.builder().journal(journal).build());
  }

  private static RowTable<Long, Product> products(DataSource source) {
    return RowTable.of(source, "product", "id", Long.class, Product.class);
  }

  @Test
  void theManualsSamplesRun() throws Exception {
    String url = Engine.H2.newShop();
    Sql.run(url, "CREATE TABLE product_views (id BIGINT PRIMARY KEY, views BIGINT NOT NULL)");
    DataSource dataSource = resources.add(Sql.pool(url));
    try (Freshet freshet = Freshet.builder().journal(journal).build()) {
      // sample: write-behind
      var table = RowTable.of(dataSource, "product", "id", Long.class, Product.class);
      Cache<Long, Product> products =
          freshet.cache("product", Long.class, Product.class).writeBehind(table).build(table::load);

      products.put(42L, new Product(42, 990)); // Queued, and read by every node from now on.
      products.flush(); // In the database.
      // end sample
      assertThat(Sql.price(dataSource, 42)).isEqualTo(990);

      // sample: counter
      Counter<Long> views =
          freshet.counter(
              "views", Long.class, CounterColumn.of(dataSource, "product_views", "id", "views"));

      views.add(42L, 1);
      long count = views.get(42L);
      // end sample
      assertThat(count).isEqualTo(1);

      // sample: dead-letters
      Backlog<Long> backlog = products.backlog();
      for (Backlog.DeadLetter<Long> letter : backlog.deadLetters(100)) {
        backlog.replay(letter);
      }
      // end sample
    }
    assertThat(Sql.number(url, "SELECT views FROM product_views")).isEqualTo(1);

    Freshet freshet = node();
    // sample: write-through
    var table = RowTable.of(dataSource, "product", "id", Long.class, Product.class);
    Cache<Long, Product> products =
        freshet.cache("product", Long.class, Product.class).writeThrough(table).build(table::load);

    products.put(42L, new Product(42, 890)); // Committed, and cached.
    // end sample
    assertThat(products.get(42L).price()).isEqualTo(890);
    assertThat(products.stats().misses()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void rowsComeBackEqualWhateverTheirNamesAndTypes(Engine engine) throws Exception {
    String url = engine.newShop();
    String ddl =
        "CREATE TABLE \"order\" (code VARCHAR(20) PRIMARY KEY, \"user\" VARCHAR(20) UNIQUE,"
            + " unit_price DECIMAL(9, 2), placed_at TIMESTAMP NULL, due DATE, size VARCHAR(9),"
            + " \"group\" BIGINT)";
    Sql.run(
        url,
        switch (engine) {
          case H2 -> ddl.toUpperCase(Locale.ROOT);
          case POSTGRESQL -> ddl;
          case MARIADB -> ddl.replace('"', '`');
        });
    DataSource pool = resources.add(Sql.pool(url, config -> config.setAutoCommit(false)));
    var table = RowTable.of(pool, "order", "code", String.class, Order.class);
    Instant placed = Instant.parse("2024-03-31T01:30:00Z");
    var full =
        new Order(
            "o'hara", new BigDecimal("9.90"), placed, LocalDate.of(2024, 4, 1), Size.SMALL, 7L);
    var empty = new Order(null, null, null, null, null, null);

    table.putAll(Map.of("a'; --", empty, "b", empty, "c", empty));
    table.put("a'; --", full);
    table.remove("c");
    assertThatThrownBy(() -> table.put("thief", full))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).matches("2[23].*"));

    assertThat(table.load("c")).isNull();
    assertThat(table.loadAll(List.of("a'; --", "b", "c", "thief")))
        .isEqualTo(Map.of("a'; --", full, "b", empty));
  }

  @ParameterizedTest
  @EnumSource
  void anOvertakenFlusherWritesNothing(Engine engine) throws Exception {
    var table = products(resources.add(Sql.pool(engine.newShop())));
    long previous = table.lastBatch("q");

    assertThat(table.write(new Fence("q", previous, 4), Map.of(1L, new Product(1, 2)), Set.of()))
        .isTrue();
    assertThat(table.write(new Fence("q", previous, 2), Map.of(1L, new Product(1, 1)), Set.of(2L)))
        .isFalse();

    assertThat(table.loadAll(List.of(1L, 2L)).values())
        .containsOnly(new Product(1, 2), new Product(2, 10));
    assertThat(List.of(table.lastBatch("q"), table.lastBatch("Q"))).containsExactly(4L, 0L);
  }

  @ParameterizedTest
  @EnumSource
  void aRowThatBreaksAConstraintIsTheOnlyDeadLetter(Engine engine) throws Exception {
    String url = engine.newShop();
    Sql.run(url, "ALTER TABLE product ADD CHECK (price > 0)", "ALTER TABLE product ADD views INT");
    DataSource pool = resources.add(Sql.pool(url));
    Freshet node = node();
    var table = products(pool);
    QueueOptions options = new QueueOptions().attempts(1);
    Cache<Long, Product> cache =
        node.cache("p", Long.class, Product.class).writeBehind(table, options).build(table::load);
    Counter<Long> views =
        node.counter("v", Long.class, CounterColumn.of(pool, "product", "id", "views"), options);

    cache.putAll(Map.of(1L, new Product(1, -1), 2L, new Product(2, 20), 4L, new Product(4, 40)));
    cache.remove(3L);
    cache.flush();
    for (long id : new long[] {1, 2, 2, 99}) {
      views.add(id, 5);
    }
    views.flush();

    assertThat(Sql.number(url, "SELECT SUM(price) FROM product")).isEqualTo(70);
    assertThat(Sql.number(url, "SELECT SUM(views) FROM product")).isEqualTo(15);
    assertThat(views.get(2L)).isEqualTo(10);
    assertThat(cache.backlog().deadLetters(9)).extracting("key").containsExactly(1L);
    assertThat(views.backlog().deadLetters(9)).extracting("key").containsExactly(99L);
  }

  @ParameterizedTest
  @EnumSource
  void writeThroughJoinsATransactionOnAPoolOfOne(Engine engine) throws Exception {
    DataSource pool = resources.add(Sql.pool(engine.newShop(), c -> c.setMaximumPoolSize(1)));
    Freshet node = node();
    DataSource source = FreshetDataSource.wrap(node, pool);
    var table = products(source);
    Cache<Long, Product> cache =
        node.cache("p", Long.class, Product.class).writeThrough(table).build(table::load);

    try (Connection connection = Sql.begin(source)) {
      cache.put(1L, new Product(1, 11));
      assertThat(cache.get(1L).price()).isEqualTo(11);
      connection.rollback();
      cache.put(2L, new Product(2, 22));
      connection.commit();
    }
    await().until(() -> cache.stats().loads() == 2);
    cache.put(3L, new Product(3, 33));

    assertThat(List.of(cache.get(2L).price(), cache.get(3L).price())).containsExactly(22, 33);
    assertThat(cache.stats().loads()).isEqualTo(3);
    assertThat(cache.get(1L).price()).isEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aSnapshotOlderThanTheFlushReadsWhatWasAcknowledgedBeforeIt(Engine engine) throws Exception {
    DataSource pool = resources.add(Sql.pool(engine.newShop()));
    Freshet node = node();
    DataSource source = FreshetDataSource.wrap(node, pool);
    var table = products(source);
    Cache<Long, Product> cache =
        node.cache("p", Long.class, Product.class).writeBehind(table).build(table::load);
    Counter<Long> stock =
        node.counter("s", Long.class, CounterColumn.of(source, "product", "id", "price"));
    cache.put(1L, new Product(1, 11));
    stock.add(2L, 5);

    try (Connection connection = source.getConnection()) {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      connection.setAutoCommit(false);
      Sql.price(connection, 3);
      cache.flush();
      stock.flush();

      assertThat(cache.get(1L).price()).isEqualTo(11);
      assertThat(stock.get(2L)).isEqualTo(15);
    }
  }

  @Test
  void aWrongNameFailsAtOnce() {
    DataSource pool = resources.add(Sql.pool(Engine.H2.newShop()));

    assertThatThrownBy(() -> RowTable.of(pool, "product", "id", Long.class, Order.class))
        .hasMessageContaining("UNIT_PRICE");
    assertThatThrownBy(() -> CounterColumn.of(pool, "product; DROP TABLE product", "id", "price"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"45000", "44000", "01000"})
  void aRowThatAMariaDbTriggerRefusesIsADeadLetter(String state) throws Exception {
    String url = Engine.MARIADB.newShop();
    Sql.run(
        url,
        "CREATE TRIGGER refuse BEFORE INSERT ON product FOR EACH ROW IF NEW.price < 0 THEN"
            // A signal of class 01 is only a warning. The server's own 01000 is an error.
            + (state.equals("01000")
                ? " BEGIN DECLARE size ENUM('S'); SET size = 'L'; END;"
                : " SIGNAL SQLSTATE '" + state + "';")
            + " END IF");
    Cache<Long, Product> cache = strictCache(resources.add(Sql.pool(url)), node());
    cache.putAll(Map.of(1L, new Product(1, -1), 2L, new Product(2, 20)));
    cache.flush();

    assertThatThrownBy(() -> Sql.run(url, "INSERT INTO product (id, price) VALUES (9, -1)"))
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
    assertThat(Sql.number(url, "SELECT SUM(price) FROM product")).isEqualTo(40);
    assertThat(cache.backlog().deadLetters(9)).extracting("key").containsExactly(1L);
  }

  private static Cache<Long, Product> strictCache(DataSource pool, Freshet node) {
    var table = products(pool);
    QueueOptions options = new QueueOptions().attempts(1).flushTimeout(Duration.ofSeconds(5));
    return node.cache("p", Long.class, Product.class)
        .writeBehind(table, options)
        .build(table::load);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aLockedRowHoldsUpNoOtherAndIsNoDeadLetter(Engine engine) throws Exception {
    String url = engine.newShop();
    String impatient =
        engine == Engine.MARIADB ? "SET innodb_lock_wait_timeout = 0" : "SET lock_timeout = 10";
    DataSource pool = resources.add(Sql.pool(url, c -> c.setConnectionInitSql(impatient)));
    List<Event> events = new CopyOnWriteArrayList<>();
    Freshet node = resources.add(Freshet.builder().journal(journal).listener(events::add).build());
    QueueOptions options = new QueueOptions().attempts(1).maxDelay(Duration.ofMillis(40));
    Counter<Long> stock =
        node.counter("s", Long.class, CounterColumn.of(pool, "product", "id", "price"), options);

    try (Connection locker = Sql.begin(pool);
        Statement statement = locker.createStatement()) {
      statement.executeUpdate("UPDATE product SET price = 0 WHERE id = 2");
      stock.add(2L, 5);
      stock.add(3L, 5);
      await().pollInterval(Duration.ofMillis(10)).until(() -> Sql.price(pool, 3) == 15);
      events.clear();
      await().pollInterval(Duration.ofMillis(10)).until(() -> !events.isEmpty());
      locker.rollback();
    }
    stock.flush();

    assertThat(Sql.price(pool, 2)).isEqualTo(15);
  }

  @Test
  void aFlushLetsGoOfTheFenceWhenPostgresWouldWaitForEver() throws Exception {
    DataSource pool = resources.add(Sql.pool(Engine.POSTGRESQL.newShop(), c -> {}));
    var stock = CounterColumn.<Long>of(pool, "product", "id", "price");
    var fence = new Fence("q", stock.lastBatch("q"), 2);

    try (Connection locker = Sql.begin(pool);
        Statement statement = locker.createStatement()) {
      statement.executeUpdate("UPDATE product SET price = 0 WHERE id = 2");
      assertThatThrownBy(() -> stock.add(fence, Map.of(2L, 5L)))
          .hasMessageContaining("lock timeout");
      assertThat(stock.add(fence, Map.of(3L, 5L))).isTrue();
      locker.rollback();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aFlushDoesNotWaitForEverOnASilentConnection(Engine engine) throws Exception {
    DataSource pool = resources.add(Sql.pool(engine.newShop(), c -> c.setMaximumPoolSize(1)));
    FenceTable fences = FenceTable.of(pool);
    var fence = new Fence("q", fences.lastBatch("q"), 2);

    assertThat(fences.pass(fence, c -> assertThat(c.getNetworkTimeout()).isEqualTo(60_000)))
        .isTrue();
  }
}
