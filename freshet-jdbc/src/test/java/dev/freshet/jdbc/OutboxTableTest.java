package dev.freshet.jdbc;

import static dev.freshet.jdbc.Sql.begin;
import static dev.freshet.jdbc.Sql.price;
import static dev.freshet.jdbc.Sql.run;
import static dev.freshet.jdbc.Sql.setPrice;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import dev.freshet.error.FreshetException;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import dev.freshet.spi.Outbox.Row;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The outbox's storage, without the protocol. */
class OutboxTableTest {
  private static final Key A = new Key("price:a");
  private static final Key B = new Key("price:A 'é😀\\");

  @RegisterExtension final Resources resources = new Resources();
  private final RecordingDatabase node = new RecordingDatabase("shop");
  private String url;
  private DataSource pool;
  private DataSource database;

  private Outbox start(Engine engine) {
    return start(engine, config -> {});
  }

  private Outbox start(Engine engine, Consumer<HikariConfig> options) {
    url = engine.newShop();
    pool = resources.add(Sql.pool(url, options));
    database = new FreshetDataSource.Builder(node, pool).build();
    return node.outbox;
  }

  private static void together(int threads, Callable<?> task) throws Exception {
    CyclicBarrier barrier = new CyclicBarrier(threads);
    List<Future<?>> running = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      running.add(
          Resources.start(
              () -> {
                barrier.await();
                return task.call();
              }));
    }
    for (Future<?> thread : running) {
      thread.get();
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsRowsUntilTheyAreRemoved(Engine engine) throws SQLException {
    Outbox outbox = start(engine, config -> config.setAutoCommit(false));
    outbox.add(-7, List.of(A, B, A), ZERO);
    assertThat(outbox.due(10)).containsExactlyInAnyOrder(new Row(-7, A), new Row(-7, B));
    assertThat(outbox.due(1)).hasSize(1);

    outbox.remove(List.of(new Row(-7, A), new Row(8, B)));
    assertThat(outbox.due(10)).containsExactly(new Row(-7, B));
    assertThat(outbox.holds(-7)).isTrue();

    outbox.remove(List.of(new Row(-7, A), new Row(-7, B)));
    assertThat(outbox.holds(-7)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void delayedRowsAreDueLaterAndInOrder(Engine engine) throws SQLException {
    Outbox outbox = start(engine);
    outbox.add(1, List.of(A), Duration.ofHours(1));
    outbox.add(2, List.of(A), Duration.ofMillis(30));
    outbox.add(3, List.of(A), ZERO);
    await().until(() -> outbox.due(10).equals(List.of(new Row(3, A), new Row(2, A))));
    assertThat(outbox.holds(1)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void namespacesShareTheTableButNotTheRows(Engine engine) throws SQLException {
    start(engine).add(1, List.of(A), ZERO);
    RecordingDatabase other = new RecordingDatabase("Shop");
    new FreshetDataSource.Builder(other, pool).build();
    assertThat(other.outbox.due(10)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void readsAndWritesTheDocumentedFormat(Engine engine) throws SQLException {
    Outbox outbox = start(engine);
    String digest = "aa3532b3490ec23637e346fbb9ad1da16e2060808b801794b8dfdb79964588c5";
    outbox.add(1, List.of(A), ZERO);
    assertThat(
            Sql.number(
                url,
                """
                SELECT count(*) FROM freshet_outbox WHERE namespace = 'shop' AND batch = 1
                  AND key_digest = '%s' AND cache_key = 'price:a' AND format = 1 AND due_at = 0
                  AND abs(added_at - %d) < 600000
                """
                    .formatted(digest, System.currentTimeMillis())))
        .isOne();

    run(url, "INSERT INTO freshet_outbox VALUES ('shop', 2, '" + digest + "', 'price:a', 9, 5, 0)");
    assertThat(outbox.due(10)).containsExactly(new Row(2, A), new Row(1, A));
    outbox.remove(outbox.due(10));
    assertThat(outbox.due(10)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void nodesMayStartAtOnce(Engine engine) throws Exception {
    Outbox outbox = start(engine);
    for (int round = 0; round < 5; round++) {
      run(url, "DROP TABLE freshet_outbox");
      together(4, () -> new FreshetDataSource.Builder(new RecordingDatabase("shop"), pool).build());
      assertThat(outbox.due(1)).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void nodesMayRemoveTheSameRowsAtOnce(Engine engine) throws Exception {
    Outbox outbox =
        start(engine, config -> config.setTransactionIsolation("TRANSACTION_SERIALIZABLE"));
    outbox.add(1, IntStream.range(0, 200).mapToObj(i -> new Key("price:" + i)).toList(), ZERO);
    List<Row> rows = outbox.due(1000);
    together(
        3,
        () -> {
          outbox.remove(rows);
          return null;
        });
    assertThat(outbox.holds(1)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void uncommittedRowsAreNeitherDeliveredNorWaitedFor(Engine engine) throws SQLException {
    Outbox outbox =
        start(engine, config -> config.setTransactionIsolation("TRANSACTION_READ_UNCOMMITTED"));
    outbox.add(1, List.of(A), ZERO);
    try (Connection writer = begin(pool)) {
      run(writer, "INSERT INTO freshet_outbox VALUES ('shop', 2, '', 'price:b', 1, 0, 0)");
      assertThat(outbox.due(10)).containsExactly(new Row(1, A));
      outbox.remove(List.of(new Row(1, A)));
    }
    assertThat(outbox.holds(1)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void rowsAndAnAutoCommitStatementAreOneTransaction(Engine engine) throws SQLException {
    Outbox outbox = start(engine);
    node.owed = List.of(A);
    try (Connection connection = database.getConnection();
        Connection blocker = begin(pool)) {
      run(blocker, setPrice(1, 10));
      Future<Object> blocked =
          Resources.start(
              () -> {
                run(connection, setPrice(1, 11));
                return null;
              });
      await().until(() -> node.take().contains("open"));
      assertThat(outbox.due(10)).isEmpty();
      blocker.rollback();
      await().until(blocked::isDone);

      assertThat(outbox.due(10)).hasSize(1);
      assertThat(price(pool, 1)).isEqualTo(11);
      assertThat(connection.getAutoCommit()).isTrue();

      node.refusesWrites = true;
      assertThatThrownBy(() -> run(connection, setPrice(1, 12))).isInstanceOf(SQLException.class);
      assertThat(Sql.number(connection, "SELECT count(*) FROM freshet_outbox")).isOne();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void rowsDoNotDisturbWhatAStatementReturns(Engine engine) throws SQLException {
    Outbox outbox = start(engine);
    run(url, "CREATE TABLE sale (id SERIAL PRIMARY KEY, n INT)");
    node.owed = List.of(A);
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(1);
      try (ResultSet ids =
          statement.executeQuery("INSERT INTO sale (n) VALUES (1), (2) RETURNING id")) {
        assertThat(List.of(ids.next(), ids.next(), ids.next())).containsExactly(true, true, false);
      }
      run(connection, "INSERT INTO sale (n) VALUES (3)");
      String last = engine == Engine.MARIADB ? "SELECT last_insert_id()" : "SELECT lastval()";
      assertThat(Sql.number(connection, last)).isEqualTo(3);
    }
    assertThat(outbox.due(10)).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void rowsFindTheTableFromAnotherSchema(Engine engine) throws SQLException {
    Outbox outbox = start(engine);
    run(url, "CREATE SCHEMA tenant", "CREATE TABLE tenant.sale (id INT)");
    node.owed = List.of(A);
    try (Connection connection = database.getConnection()) {
      if (engine == Engine.MARIADB) {
        connection.setCatalog("tenant");
      } else {
        connection.setSchema(engine == Engine.H2 ? "TENANT" : "tenant");
      }
      run(connection, "INSERT INTO sale VALUES (1)");
    }
    assertThat(outbox.holds(1)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void rowsOutsideACommitNeverEndTheCallersTransaction(Engine engine) throws SQLException {
    Outbox outbox = start(engine);
    try (Connection connection = begin(database)) {
      run(connection, setPrice(1, 11));
      outbox.add(1, List.of(A), ZERO);
      connection.rollback();
    }
    assertThat(outbox.holds(1)).isTrue();
    assertThat(price(pool, 1)).isEqualTo(10);
  }

  @Test
  void rowsFollowWorkThatCannotShareATransactionWithThem() throws SQLException {
    Outbox outbox = start(Engine.POSTGRESQL);
    node.owed = List.of(A);
    run(database, "DO $$ BEGIN " + setPrice(1, 11) + "; COMMIT; END $$");
    assertThat(outbox.due(10)).hasSize(1);

    try (Connection connection = begin(database)) {
      connection.setReadOnly(true);
      price(connection, 1);
      connection.commit();
      node.owed = List.of();
    }
    assertThat(outbox.due(10)).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aUserWhoMayNotCreateTheTableIsGivenTheDdl(Engine engine) throws SQLException {
    url = engine.newShop();
    String user = engine == Engine.MARIADB ? "clerk@'127.0.0.1'" : "clerk";
    run(
        url,
        "CREATE USER "
            + user
            + (engine == Engine.MARIADB ? " IDENTIFIED BY" : " PASSWORD")
            + " 'sesame'",
        "GRANT SELECT ON product TO " + user);
    if (engine == Engine.POSTGRESQL) {
      run(url, "REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    }
    pool = resources.add(Sql.pool(Sql.as(url, "clerk", "sesame")));
    FreshetDataSource.Builder builder =
        new FreshetDataSource.Builder(node, pool).outboxTable("owed");

    String message = catchThrowableOfType(FreshetException.class, builder::build).getMessage();

    assertThat(message).contains("withoutOutbox()").doesNotContain("sesame");
    int ddl = message.indexOf("CREATE TABLE IF NOT EXISTS owed");
    run(
        url,
        message.substring(ddl, message.indexOf(';', ddl)),
        "GRANT SELECT, INSERT, DELETE ON owed TO " + user);
    builder.build();
    node.outbox.add(1, List.of(A), ZERO);
    node.outbox.remove(node.outbox.due(1));
    assertThat(node.outbox.holds(1)).isFalse();
  }

  @Test
  void thereIsNoTableWhenTheOutboxIsOffOrTheStoreIsNotShared() throws SQLException {
    url = Engine.H2.newShop();
    pool = resources.add(Sql.pool(url));
    new FreshetDataSource.Builder(node, pool).withoutOutbox().build();
    new FreshetDataSource.Builder(new RecordingDatabase(), pool).build();
    assertThatThrownBy(() -> run(pool, "SELECT * FROM freshet_outbox"))
        .hasMessageContaining("not found");
  }

  @Test
  void badOptionsAreRefusedAtOnce() {
    start(Engine.H2);
    FreshetDataSource.Builder builder = new FreshetDataSource.Builder(node, pool);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.outboxTable("t; DROP TABLE product"));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.readOnlyFunctions("billing.tax"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new FreshetDataSource.Builder(node, database));
    assertThatIllegalStateException()
        .isThrownBy(() -> builder.outboxOnEveryWrite().withoutOutbox());
  }
}
