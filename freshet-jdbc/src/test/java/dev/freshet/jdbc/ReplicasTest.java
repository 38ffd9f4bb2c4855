package dev.freshet.jdbc;

import static dev.freshet.jdbc.Resources.elsewhere;
import static dev.freshet.jdbc.Sql.begin;
import static dev.freshet.jdbc.Sql.price;
import static dev.freshet.jdbc.Sql.run;
import static dev.freshet.jdbc.Sql.setPrice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.MariaDbServer;
import dev.freshet.servers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.ds.PGSimpleDataSource;

class ReplicasTest {
  /** Long enough that a busy test machine does not pass for a lagging replica. */
  private static final Duration PATIENT = Duration.ofSeconds(5);

  @RegisterExtension final Resources resources = new Resources();
  private final Freshet freshet = resources.add(Freshet.embedded());
  private Replication servers;
  private String url;
  private FreshetDataSource primary;

  private void start(Engine engine) {
    servers = Replication.of(engine);
    url = servers.newShop();
    primary = FreshetDataSource.wrap(freshet, pool(url));
  }

  private DataSource pool(String url) {
    return resources.add(Sql.pool(url));
  }

  private String replicaUrl() {
    return servers.on(servers.replica(), url);
  }

  private ReplicaDataSource reads(String replicaUrl, Duration maxWait) {
    return ReplicaDataSource.of(primary, List.of(pool(replicaUrl)), maxWait);
  }

  /** Loads until a load goes to a replica, and checks the price on the way. */
  private static void awaitReplicaLoad(ReplicaDataSource reads, int price) {
    long before = reads.stats().replicaLoads();
    await()
        .until(
            () -> {
              assertThat(price(reads, 1)).isEqualTo(price);
              return reads.stats().replicaLoads() > before;
            });
  }

  private static void assertOnlyPrimaryLoads(ReplicaDataSource reads, int price)
      throws SQLException {
    long before = reads.stats().replicaLoads();
    for (int i = 0; i < 3; i++) {
      assertThat(price(reads, 1)).isEqualTo(price);
    }
    assertThat(reads.stats().replicaLoads()).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aPausedReplicaNeverServesAnOldRow(Engine engine) throws Exception {
    start(engine);
    DataSource primaryPool = pool(url);
    DataSource replicaPool = pool(replicaUrl());
    // sample: jdbc-replicas
    FreshetDataSource primary = FreshetDataSource.wrap(freshet, primaryPool);
    ReplicaDataSource reads = ReplicaDataSource.of(primary, replicaPool);
    Cache<Integer, Integer> prices =
        freshet.cache("price", Integer.class, Integer.class).build(id -> price(reads, id));
    // end sample
    awaitReplicaLoad(reads, 10);

    try (AutoCloseable paused = servers.pause(url)) {
      for (int price = 11; price <= 30; price++) {
        String update = setPrice(1, price);
        prices.write(1, () -> run(primary, update));
        assertThat(prices.get(1)).isEqualTo(price);
      }
      assertThat(price(replicaPool, 1)).isEqualTo(10);
    }
    awaitReplicaLoad(reads, 30);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void mostLoadsGoToAReplicaThatKeepsUp(Engine engine) throws Exception {
    start(engine);
    ReplicaDataSource reads = reads(replicaUrl(), PATIENT);
    AtomicInteger committed = new AtomicInteger(10);
    AtomicBoolean reading = new AtomicBoolean(true);
    Future<?> writer =
        Resources.start(
            () -> {
              while (reading.get()) {
                run(primary, setPrice(1, committed.get() + 1));
                committed.incrementAndGet();
                price(reads, 2); // Holds the writer to a pace that the replica can keep.
              }
              return null;
            });
    List<Future<?>> readers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      readers.add(
          Resources.start(
              () -> {
                for (int load = 0; load < 150; load++) {
                  int atLeast = committed.get();
                  assertThat(price(reads, 1)).isGreaterThanOrEqualTo(atLeast);
                }
                return null;
              }));
    }
    try {
      for (Future<?> reader : readers) {
        reader.get();
      }
    } finally {
      reading.set(false);
      writer.get();
    }
    assertThat(committed).hasValueGreaterThan(20);
    assertThat(reads.stats().replicaLoads()).isGreaterThan(reads.stats().primaryLoads());
  }

  @Test
  void anAsynchronousCommitIsSeen() throws Exception {
    start(Engine.POSTGRESQL);
    ReplicaDataSource reads = reads(replicaUrl(), Duration.ZERO);
    for (int price = 11; price <= 14; price++) {
      awaitReplicaLoad(reads, price - 1);
      run(url, "SET synchronous_commit = off", setPrice(1, price));
      assertThat(price(reads, 1)).isEqualTo(price);
    }
  }

  @Test
  void anIdleLogThatEndsOnAPageBoundaryDoesNotLookUnreplayed() throws Exception {
    start(Engine.POSTGRESQL);
    ReplicaDataSource reads = reads(replicaUrl(), PATIENT);
    run(url, "SELECT pg_switch_wal()");
    price(reads, 1);
    assertThat(reads.stats().replicaLoads()).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void theCheckLeavesNoSnapshotBehind(Engine engine) throws Exception {
    start(engine);
    DataSource replica =
        resources.add(
            Sql.pool(
                replicaUrl(),
                config -> {
                  config.setAutoCommit(false);
                  config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
                  config.setConnectionInitSql("SELECT * FROM product");
                  config.setMaximumPoolSize(1);
                }));
    ReplicaDataSource reads = ReplicaDataSource.of(primary, List.of(replica), PATIENT);
    Future<Integer> waiting;
    try (AutoCloseable paused = servers.pause(url)) {
      run(primary, setPrice(1, 11));
      waiting = Resources.start(() -> price(reads, 1));
      await().until(() -> reads.stats().positionQueries() == 1);
    }
    assertThat(waiting.get()).isEqualTo(11);
    try (Connection connection = reads.getConnection()) {
      assertThat(connection.getAutoCommit()).isFalse();
    }
    assertThat(reads.stats().primaryLoads()).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void whatALongHeldConnectionReadsIsNotStored(Engine engine) throws Exception {
    start(engine);
    ReplicaDataSource reads = reads(replicaUrl(), PATIENT);
    Cache<Integer, Integer> prices =
        freshet.cache("price", Integer.class, Integer.class).build(id -> price(primary, id));
    try (Connection held = reads.getConnection();
        AutoCloseable paused = servers.pause(url)) {
      elsewhere(
          () -> {
            prices.write(1, () -> run(primary, setPrice(1, 11)));
            return null;
          });
      assertThat(prices.get(1, id -> price(held, id))).isEqualTo(10);
      assertThat(elsewhere(() -> prices.get(1))).isEqualTo(11);

      run(url, setPrice(1, 12));
      prices.invalidate(1);
    }
    assertThat(prices.get(1)).isEqualTo(12);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aCallerInATransactionSeesItsOwnWrites(Engine engine) throws Exception {
    start(engine);
    ReplicaDataSource reads = reads(replicaUrl(), Duration.ZERO);
    Cache<Integer, Integer> prices =
        freshet.cache("price", Integer.class, Integer.class).build(id -> price(reads, id));
    try (Connection connection = begin(primary)) {
      run(connection, setPrice(1, 99));
      assertThat(prices.get(1)).isEqualTo(99);
      try (Connection loader = begin(reads)) {
        loader.commit();
      }
      assertThat(elsewhere(() -> prices.get(1))).isEqualTo(10);
      connection.rollback();
    }
    assertThat(prices.get(1)).isEqualTo(10);
  }

  @Test
  void aDeadReplicaIsSkippedUntilItIsBack() throws Exception {
    start(Engine.POSTGRESQL);
    FaultyProxy network = resources.add(FaultyProxy.to(servers.replica().port()));
    AtomicInteger attemptsByLoads = new AtomicInteger();
    Thread loader = Thread.currentThread();
    PGSimpleDataSource replica =
        new PGSimpleDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            attemptsByLoads.addAndGet(Thread.currentThread().equals(loader) ? 1 : 0);
            return super.getConnection();
          }
        };
    replica.setUrl(network.route(replicaUrl()));
    ReplicaDataSource reads = ReplicaDataSource.of(primary, replica);
    network.refuse();

    assertOnlyPrimaryLoads(reads, 10);
    assertThat(attemptsByLoads).hasValue(1);

    network.heal();
    awaitReplicaLoad(reads, 10);
  }

  @Test
  void aPromotedReplicaAndItsFollowersAreNotUsed() throws Exception {
    start(Engine.POSTGRESQL);
    PostgresServer promoted = resources.add(((PostgresServer) servers.primary()).startReplica());
    String promotedUrl = servers.on(promoted, url);
    String followerUrl = servers.on(resources.add(promoted.startReplica()), url);
    ReplicaDataSource reads =
        ReplicaDataSource.of(primary, List.of(pool(promotedUrl), pool(followerUrl)), Duration.ZERO);
    awaitReplicaLoad(reads, 10);

    // Both end up with higher LSNs than the primary's, and another price.
    run(promotedUrl, "SELECT pg_promote()", setPrice(1, 66), "SELECT pg_switch_wal()");
    run(promotedUrl, setPrice(1, 67));
    await().until(() -> Sql.number(followerUrl, "SELECT max(price) FROM product") == 67);
    run(primary, setPrice(1, 11));

    assertOnlyPrimaryLoads(reads, 11);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aReplicaOfAnotherPrimaryIsNotUsed(Engine engine) throws Exception {
    start(engine);
    DatabaseServer stranger =
        resources.add(
            engine == Engine.POSTGRESQL
                ? PostgresServer.start()
                : MariaDbServer.start("log-bin=binlog"));
    String system = engine == Engine.POSTGRESQL ? "postgres" : "mysql";
    String strangerUrl = servers.on(stranger, url);
    run(stranger.url(system), "CREATE DATABASE " + url.replaceAll(".*/(\\w+)\\?.*", "$1"));
    run(Sql.stock(strangerUrl), setPrice(1, 66));

    // The replica is on the same timeline, or has the same server id, and is further on.
    if (engine == Engine.POSTGRESQL) {
      for (int i = 0; i < 3; i++) {
        run(url, setPrice(2, i), "SELECT pg_switch_wal()");
      }
    } else {
      run(url, setPrice(2, 1), setPrice(2, 2), setPrice(2, 3));
    }
    awaitReplicaLoad(reads(replicaUrl(), PATIENT), 10);
    primary = FreshetDataSource.wrap(freshet, pool(strangerUrl));

    assertOnlyPrimaryLoads(reads(replicaUrl(), Duration.ZERO), 66);
  }

  @Test
  void aPostgresUserNeedsOnlyToReadStatistics() throws Exception {
    start(Engine.POSTGRESQL);
    run(url, "CREATE USER reader PASSWORD 'sesame'", "GRANT SELECT ON product TO reader");
    awaitReplicaLoad(reads(replicaUrl(), PATIENT), 10);
    primary = FreshetDataSource.wrap(freshet, pool(Sql.as(url, "reader", "sesame")));
    ReplicaDataSource reads = reads(Sql.as(replicaUrl(), "reader", "sesame"), PATIENT);
    assertOnlyPrimaryLoads(reads, 10);

    run(url, "GRANT pg_read_all_stats TO reader");
    awaitReplicaLoad(reads, 10);
  }
}
