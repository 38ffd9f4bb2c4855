package dev.freshet.jdbc;

import static dev.freshet.jdbc.Sql.begin;
import static dev.freshet.jdbc.Sql.price;
import static dev.freshet.jdbc.Sql.run;
import static dev.freshet.jdbc.Sql.setPrice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.freshet.Action;
import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.Integration;
import dev.freshet.servers.ChildJvm;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.RedisServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The outbox at work: nodes that share a real Redis and a real database, and lose the first. */
class OutageTest {
  private static RedisServer redis;

  @RegisterExtension final Resources resources = new Resources();
  private final String namespace = UUID.randomUUID().toString();
  private final FaultyProxy network = resources.add(FaultyProxy.to(redis.port()));
  private String url;

  @BeforeAll
  static void startRedis() {
    redis = RedisServer.start();
  }

  @AfterAll
  static void stopRedis() {
    redis.close();
  }

  /** One node of an application. Its pool has one connection, so a need for two would hang it. */
  private static final class Node implements AutoCloseable {
    final AtomicInteger loads = new AtomicInteger();
    final HikariDataSource pool;
    final Freshet freshet;
    final DataSource database;
    final Cache<Integer, Integer> prices;

    Node(
        String store,
        String namespace,
        String url,
        UnaryOperator<FreshetDataSource.Builder> options) {
      pool = Sql.pool(url, config -> config.setMaximumPoolSize(1));
      freshet = Freshet.builder().store(store).namespace(namespace).build();
      database = options.apply(FreshetDataSource.builder(freshet, pool)).build();
      prices =
          freshet
              .cache("price", Integer.class, Integer.class)
              .build(
                  id -> {
                    loads.incrementAndGet();
                    return price(database, id);
                  });
    }

    /** Reads until the price comes from the cache, and checks it on the way. */
    void awaitCached(int id, int price) {
      await()
          .until(
              () -> {
                int before = loads.get();
                assertThat(prices.get(id)).isEqualTo(price);
                return loads.get() == before;
              });
    }

    void commit(int id, int price) throws SQLException {
      try (Connection connection = begin(database)) {
        run(connection, setPrice(id, price));
        prices.invalidate(id);
        connection.commit();
      }
    }

    @Override
    public void close() {
      freshet.close();
      pool.close();
    }
  }

  private Node connected() {
    return resources.add(new Node(redis.uri(), namespace, url, builder -> builder));
  }

  private Node behindProxy() {
    return resources.add(new Node(network.route(redis.uri()), namespace, url, builder -> builder));
  }

  private void cutOff() {
    network.refuse();
    network.cut();
  }

  private int rows() throws SQLException {
    return Sql.number(url, "SELECT count(*) FROM freshet_outbox");
  }

  @ParameterizedTest
  @EnumSource
  void aWriterThatIsCutOffLeavesNoStaleRead(Engine engine) throws SQLException {
    url = engine.newShop();
    Node writer = behindProxy();
    Node reader = connected();
    cutOff();

    reader.awaitCached(1, 10);
    writer.commit(1, 11);
    reader.awaitCached(1, 11);
    writer.prices.write(1, () -> run(writer.database, setPrice(1, 12)));
    reader.awaitCached(1, 12);
    run(writer.database, setPrice(1, 13));
    writer.prices.invalidate(1);
    reader.awaitCached(1, 13);

    assertThat(writer.freshet.stats().degradedWrites()).isGreaterThanOrEqualTo(3);
    assertThat(rows()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aWriterThatStillHoldsThePoolsOnlyConnectionNeedsNoOther(Engine engine) throws SQLException {
    url = engine.newShop();
    Node writer = behindProxy();
    Node reader = connected();
    reader.awaitCached(1, 10);
    cutOff();

    try (Connection connection = writer.database.getConnection()) {
      run(connection, setPrice(1, 11));
      writer.prices.invalidate(1);
      reader.awaitCached(1, 11);

      connection.setAutoCommit(false);
      run(connection, setPrice(1, 12));
      connection.commit();
      writer.prices.invalidate(1);
      reader.awaitCached(1, 12);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aCommitWhoseKeysAreNotKnownYetIsCoveredUntilTheyAre(Engine engine) throws SQLException {
    url = engine.newShop();
    Node writer = connected();
    Node reader = connected();
    reader.awaitCached(1, 10);
    reader.awaitCached(2, 10);
    int loads = reader.loads.get();

    writeUnknown(
        writer,
        () -> {
          run(writer.database, setPrice(1, 11));
          writer.prices.invalidate(1);
        });
    assertThat(rows()).isZero();
    assertThat(reader.prices.get(2)).isEqualTo(10);
    assertThat(reader.loads).as("other keys are left alone").hasValue(loads);

    writeUnknown(
        writer,
        () -> {
          run(writer.database, setPrice(2, 12));
          // The writer gets no further, and the delay passes.
          run(url, "UPDATE freshet_outbox SET due_at = 0");
          await().until(() -> reader.prices.get(2) == 12);
        });
  }

  @Test
  void aReadOnlyTransactionIsNotRefusedForSuchACover() {
    url = Engine.POSTGRESQL.newShop();
    Node node = connected();
    writeUnknown(
        node,
        () -> {
          try (Connection connection = node.database.getConnection()) {
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
            run(connection, "SELECT pg_size_pretty(pg_relation_size('product'))");
            assertThatCode(connection::commit).doesNotThrowAnyException();
          }
        });
  }

  private static void writeUnknown(Node node, Action<SQLException> action) {
    new Integration(node.freshet)
        .writeUnknown(
            List.of(Integration.reader(node.prices).wideTag()),
            () -> {
              try {
                action.run();
                return true;
              } catch (SQLException e) {
                throw new AssertionError(e);
              }
            });
  }

  @Test
  void withoutTheOutboxTheSameWriterDoesLeaveOne() throws SQLException {
    url = Engine.H2.newShop();
    Node writer =
        resources.add(
            new Node(
                network.route(redis.uri()),
                namespace,
                url,
                FreshetDataSource.Builder::withoutOutbox));
    Node reader = connected();
    reader.awaitCached(1, 10);
    cutOff();
    writer.commit(1, 11);
    assertThat(reader.prices.get(1)).isEqualTo(10);
  }

  /** A node that changes a price when told to, and is then killed while it waits for delivery. */
  static final class DoomedWriter {
    public static void main(String[] args) throws Exception {
      Node node = new Node(args[0], args[1], args[2], builder -> builder);
      System.out.println("ready");
      new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
      node.commit(1, 11);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void theRowsOfAWriterThatDiesAreDelivered(Engine engine) throws SQLException {
    url = engine.newShop();
    Node reader = connected();
    reader.awaitCached(1, 10);
    ChildJvm writer =
        resources.add(
            ChildJvm.start(DoomedWriter.class, network.route(redis.uri()), namespace, url));
    assertThat(writer.receive()).isEqualTo("ready");
    cutOff();

    // Holding the reader's connection keeps it from delivering until the writer is dead.
    try (Connection connection = reader.pool.getConnection()) {
      writer.send("go");
      await().until(() -> price(connection, 1) == 11);
      writer.kill();
      assertThat(rows()).isOne();
    }

    await().until(() -> rows() == 0);
    reader.awaitCached(1, 11);
  }

  @ParameterizedTest
  @EnumSource
  void afterATotalOutageNothingOldComesBack(Engine engine) throws SQLException {
    url = engine.newShop();
    Node writer = behindProxy();
    Node reader = behindProxy();
    reader.awaitCached(1, 10);
    reader.awaitCached(2, 10);
    cutOff();

    writer.commit(1, 11);
    writer.commit(2, 12);
    assertThat(reader.prices.get(1)).isEqualTo(11);
    writer.close();
    assertThat(rows()).isEqualTo(2);

    network.heal();
    connected().awaitCached(2, 12);
    reader.awaitCached(1, 11);
    assertThat(rows()).isZero();
  }

  @Test
  void deliveringTwiceCostsOneMoreLoad() throws SQLException {
    url = Engine.POSTGRESQL.newShop();
    Node writer = behindProxy();
    Node reader = connected();
    run(url, "CREATE TABLE delivered (LIKE freshet_outbox)");
    run(
        url,
        "CREATE RULE keep AS ON DELETE TO freshet_outbox DO ALSO INSERT INTO delivered VALUES (OLD.*)");
    cutOff();
    writer.commit(1, 11);
    reader.awaitCached(1, 11);
    int loads = reader.loads.get();

    run(url, "INSERT INTO freshet_outbox SELECT * FROM delivered");
    await().until(() -> rows() == 0);

    reader.awaitCached(1, 11);
    assertThat(reader.loads).hasValue(loads + 1);
  }

  @Test
  void aHealthyWriteAddsARowOnlyIfAskedTo() throws SQLException {
    url = Engine.POSTGRESQL.newShop();
    Node usual = connected();
    Node careful =
        resources.add(
            new Node(redis.uri(), namespace, url, FreshetDataSource.Builder::outboxOnEveryWrite));
    run(url, "CREATE TABLE added (cache_key TEXT)");
    run(
        url,
        "CREATE RULE keep AS ON INSERT TO freshet_outbox DO ALSO INSERT INTO added VALUES (NEW.cache_key)");

    usual.commit(1, 11);
    assertThat(Sql.number(url, "SELECT count(*) FROM added")).isZero();

    careful.commit(1, 12);
    careful.prices.write(1, () -> run(careful.database, setPrice(1, 13)));
    assertThat(Sql.number(url, "SELECT count(*) FROM added")).isEqualTo(2);
    assertThat(rows()).isZero();
    assertThat(usual.prices.get(1)).isEqualTo(13);
  }

  @Test
  void aPoolOfItsOwnLetsANodePollWhileItsMainPoolIsExhausted() throws SQLException {
    url = Engine.H2.newShop();
    DataSource polls = resources.add(Sql.pool(url));
    Node reader =
        resources.add(new Node(redis.uri(), namespace, url, builder -> builder.outboxPool(polls)));
    Node writer = behindProxy();
    reader.awaitCached(1, 10);
    cutOff();
    try (Connection only = reader.pool.getConnection()) {
      writer.commit(1, 11);
      assertThat(reader.prices.get(1, id -> price(only, id))).isEqualTo(11);
    }
  }

  @Test
  void aSlowDatabaseDoesNotSwitchTheCacheOff() {
    String direct = Engine.POSTGRESQL.newShop();
    FaultyProxy toDatabase = resources.add(FaultyProxy.to(Engine.POSTGRESQL.port()));
    url = toDatabase.route(direct);
    Node node = connected();
    node.awaitCached(1, 10);
    int loads = node.loads.get();

    toDatabase.drop();
    await()
        .during(Duration.ofMillis(1500))
        .until(() -> node.prices.get(1) == 10 && node.loads.get() == loads);

    assertThat(node.freshet.stats().outages()).isZero();
    toDatabase.heal();
  }
}
