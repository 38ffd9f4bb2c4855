package dev.freshet.jdbc;

import static dev.freshet.jdbc.Resources.elsewhere;
import static dev.freshet.jdbc.Sql.begin;
import static dev.freshet.jdbc.Sql.price;
import static dev.freshet.jdbc.Sql.run;
import static dev.freshet.jdbc.Sql.setPrice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.internal.store.EmbeddedStore;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.spi.Store;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The cache, the wrapper, HikariCP and a real database together. */
class TransactionsTest {
  @RegisterExtension final Resources resources = new Resources();

  /** Each Open and Close that reached the store, with its number of keys. */
  private final List<String> writes = new CopyOnWriteArrayList<>();

  private final AtomicInteger loads = new AtomicInteger();
  private String url;
  private DataSource database;
  private Cache<Integer, Integer> prices;

  private void start(Engine engine) throws Exception {
    start(engine.newShop(), config -> {});
  }

  /** Starts with products 1 and 2 cached, and product 3 not. */
  private void start(String url, Consumer<HikariConfig> options) throws Exception {
    this.url = url;
    DataSource pool = resources.add(Sql.pool(url, options));
    Freshet freshet = resources.add(Freshet.builder().store(recordingStore()).build());
    database = FreshetDataSource.wrap(freshet, pool);
    prices =
        freshet
            .cache("price", Integer.class, Integer.class)
            .build(
                id -> {
                  loads.incrementAndGet();
                  return price(database, id);
                });
    assertThat(prices.getAll(List.of(1, 2))).containsValues(10, 10);
    loads.set(0);
  }

  private Store recordingStore() {
    Store store = new EmbeddedStore(System::nanoTime, 1 << 20);
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, args) -> {
              if (args != null && List.of("open", "close").contains(method.getName())) {
                writes.add(method.getName() + " " + ((List<?>) args[0]).size());
              }
              return method.invoke(store, args);
            });
  }

  private int othersSee(int id) throws Exception {
    return elsewhere(() -> prices.get(id));
  }

  private void change(Connection connection, int id, int price) throws SQLException {
    run(connection, setPrice(id, price));
    prices.invalidate(id);
  }

  @Test
  void theDocumentedUsageWorks() throws Exception {
    DataSource pool = resources.add(Sql.pool(Engine.H2.newShop()));
    Freshet freshet = resources.add(Freshet.embedded());
    // sample: jdbc-transaction
    DataSource database = FreshetDataSource.wrap(freshet, pool);
    Cache<Integer, Integer> prices =
        freshet.cache("price", Integer.class, Integer.class).build(id -> price(database, id));

    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.executeUpdate("UPDATE product SET price = 11 WHERE id = 1");
      prices.invalidate(1);
      connection.commit(); // Once this returns, no node serves the old price.
    }
    // end sample
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @ParameterizedTest
  @EnumSource
  void invalidationsTakeEffectTogetherAtTheCommit(Engine engine) throws Exception {
    start(engine);
    try (Connection connection = begin(database)) {
      change(connection, 1, 11);
      change(connection, 2, 12);
      change(connection, 3, 13);
      assertThat(List.of(othersSee(1), othersSee(2), othersSee(3))).containsOnly(10);
      assertThat(writes).isEmpty();

      connection.commit();

      assertThat(writes).containsExactly("open 3", "close 3");
      assertThat(List.of(othersSee(1), othersSee(2), othersSee(3))).containsExactly(11, 12, 13);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackLeavesTheCacheAlone(Engine engine) throws Exception {
    start(engine);
    try (Connection connection = begin(database)) {
      change(connection, 1, 11);
      connection.rollback();
    }
    assertThat(prices.get(1)).isEqualTo(10);
    assertThat(writes).isEmpty();
    assertThat(loads).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackDeliversThoseMadeBeforeItsFirstWrite(Engine engine) throws Exception {
    start(engine);
    runAlone(setPrice(2, 12));
    try (Connection connection = begin(database)) {
      prices.invalidate(2);
      change(connection, 1, 11);
      connection.rollback();
    }
    assertThat(List.of(othersSee(1), othersSee(2))).containsExactly(10, 12);
    assertThat(writes).containsExactly("close 1");
  }

  @ParameterizedTest
  @EnumSource
  void aSavepointUndoesOnlyTheInvalidationsAfterIt(Engine engine) throws Exception {
    start(engine);
    try (Connection connection = begin(database)) {
      change(connection, 1, 11);
      Savepoint savepoint = connection.setSavepoint();
      change(connection, 2, 12);
      connection.rollback(savepoint);
      connection.commit();
    }
    assertThat(writes).containsExactly("open 1", "close 1");
    assertThat(List.of(prices.get(1), prices.get(2))).containsExactly(11, 10);
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionSeesItsOwnWritesAndNobodyElseDoes(Engine engine) throws Exception {
    start(engine);
    try (Connection connection = begin(database)) {
      run(connection, "UPDATE product SET price = 99");
      assertThat(prices.get(1, id -> price(connection, id))).isEqualTo(99);
      assertThat(prices.get(3, id -> price(connection, id))).isEqualTo(99);
      assertThat(List.of(othersSee(1), othersSee(3))).containsOnly(10);
      connection.rollback();
    }
    assertThat(List.of(prices.get(1), prices.get(3))).containsOnly(10);
  }

  @ParameterizedTest
  @EnumSource
  void anOldSnapshotIsNotStored(Engine engine) throws Exception {
    start(
        engine.newShop(), config -> config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ"));
    try (Connection connection = begin(database)) {
      price(connection, 1);
      elsewhere(() -> prices.write(3, () -> runAlone(setPrice(3, 13))));

      assertThat(prices.get(3, id -> price(connection, id))).isEqualTo(10);

      assertThat(othersSee(3)).isEqualTo(13);
    }
  }

  private boolean runAlone(String sql) throws SQLException {
    run(database, sql);
    return true;
  }

  @ParameterizedTest
  @EnumSource
  void aLoadInATransactionThatOnlyReadsIsStored(Engine engine) throws Exception {
    start(engine.newShop(), config -> config.setAutoCommit(false));
    try (Connection connection = database.getConnection()) {
      price(connection, 1);
      prices.get(3, id -> price(connection, id));
    }
    assertThat(List.of(othersSee(1), othersSee(3))).containsOnly(10);
    assertThat(loads).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource
  void writeInsideAnOpenTransactionWaitsForItsCommit(Engine engine) throws Exception {
    start(engine);
    try (Connection connection = begin(database)) {
      prices.write(1, () -> run(connection, setPrice(1, 11)));
      assertThat(othersSee(1)).isEqualTo(10);
      assertThat(writes).isEmpty();
      connection.commit();
      assertThat(othersSee(1)).isEqualTo(11);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInnerCommitSurvivesTheOuterRollback(Engine engine) throws Exception {
    start(engine);
    try (Connection outer = begin(database)) {
      change(outer, 1, 11);
      try (Connection inner = begin(database)) {
        change(inner, 2, 12);
        inner.commit();
      }
      assertThat(othersSee(2)).isEqualTo(12);
      try (Connection inner = database.getConnection()) {
        change(inner, 2, 13);
      }
      assertThat(othersSee(2)).isEqualTo(13);
      outer.rollback();
    }
    assertThat(List.of(prices.get(1), prices.get(2))).containsExactly(10, 13);
  }

  @ParameterizedTest
  @EnumSource
  void invalidatingJustAfterTheCommitTakesEffectAtOnce(Engine engine) throws Exception {
    start(engine);
    try (Connection connection = begin(database)) {
      run(connection, setPrice(1, 11));
      connection.commit();
      prices.invalidate(1);
      assertThat(othersSee(1)).isEqualTo(11);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MARIADB"})
  void ddlThatCommitsLeavesNothingStale(Engine engine) throws Exception {
    start(engine);
    try (Connection connection = begin(database)) {
      change(connection, 1, 11);
      run(connection, setPrice(2, 12), "CREATE TABLE other (id INT)");
      assertThat(othersSee(1)).isEqualTo(11);
      prices.invalidate(2);
      connection.rollback();
    }
    assertThat(List.of(prices.get(1), prices.get(2))).containsExactly(11, 12);
  }

  @Test
  void changingTheIsolationLevelCommitsOnH2() throws Exception {
    start(Engine.H2);
    try (Connection connection = begin(database)) {
      change(connection, 1, 11);
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      connection.rollback();
    }
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aProcedureMayCommitOrNot() throws Exception {
    start(Engine.MARIADB);
    run(url, "CREATE PROCEDURE maybe(yes BOOL) BEGIN IF yes THEN COMMIT; END IF; END");
    try (Connection connection = begin(database);
        CallableStatement maybe = connection.prepareCall("{call maybe(?)}")) {
      change(connection, 1, 11);
      maybe.setBoolean(1, false);
      maybe.execute();
      assertThat(othersSee(1)).isEqualTo(10);
      maybe.setBoolean(1, true);
      maybe.execute();
      assertThat(othersSee(1)).isEqualTo(11);
      connection.rollback();
    }
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aRollbackThatCannotUndoStillInvalidates() throws Exception {
    start(Engine.MARIADB);
    run(url, "ALTER TABLE product ENGINE = MyISAM");
    try (Connection connection = begin(database)) {
      change(connection, 1, 11);
      connection.rollback();
    }
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @ParameterizedTest
  @EnumSource
  void whatALoaderWritesAndRollsBackIsNotStored(Engine engine) throws Exception {
    start(engine);
    Integer tried =
        prices.get(
            3,
            id -> {
              try (Connection connection = begin(database)) {
                run(connection, setPrice(id, 99));
                int price = price(connection, id);
                connection.rollback();
                return price;
              }
            });
    assertThat(List.of(tried, prices.get(3))).containsExactly(99, 10);
  }

  @Test
  void whatAFunctionWritesIsNotPublished() throws Exception {
    start(Engine.POSTGRESQL);
    run(url, "CREATE FUNCTION reprice() RETURNS void AS '" + setPrice(3, 99) + "' LANGUAGE sql");
    try (Connection connection = begin(database)) {
      run(connection, "SELECT reprice()");
      assertThat(prices.get(3, id -> price(connection, id))).isEqualTo(99);
      connection.rollback();
    }
    assertThat(prices.get(3)).isEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MARIADB"})
  void aDirtyReadIsNotStored(Engine engine) throws Exception {
    start(engine);
    try (Connection writer = DriverManager.getConnection(url);
        Connection reader = database.getConnection()) {
      writer.setAutoCommit(false);
      run(writer, setPrice(3, 99));
      reader.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
      assertThat(prices.get(3, id -> price(reader, id))).isEqualTo(99);
      writer.rollback();
    }
    assertThat(prices.get(3)).isEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aCommitWhoseReplyIsLostLeavesNothingStale(Engine engine) throws Exception {
    String direct = engine.newShop();
    FaultyProxy network = resources.add(FaultyProxy.to(engine.port()));
    start(network.route(direct), config -> {});
    Connection connection = begin(database);
    change(connection, 1, 11);
    network.dropReplies();
    Future<Object> cut =
        Resources.start(
            () -> {
              await().until(() -> Sql.number(direct, "SELECT max(price) FROM product") == 11);
              network.cut();
              network.heal();
              return null;
            });

    assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);

    cut.get();
    connection.close();
    assertThat(writes)
        .as("the commit might still land, so the mark stays")
        .doesNotContain("close 1");
    assertThat(prices.get(1)).isEqualTo(11);
  }
}
