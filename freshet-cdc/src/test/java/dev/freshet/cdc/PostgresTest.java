package dev.freshet.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Cache;
import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.PostgresServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PostgresTest extends FollowerContract {
  static final PostgresServer SERVER =
      PostgresServer.start("wal_level=logical", "max_replication_slots=50");

  @Override
  DatabaseServer server() {
    return SERVER;
  }

  @Override
  void logOldRows(String table) throws SQLException {
    run("ALTER TABLE " + table + " REPLICA IDENTITY FULL");
  }

  @Override
  String binaryType() {
    return "bytea";
  }

  @Override
  String binaryLiteral(String hex) {
    return "'\\x" + hex + "'";
  }

  @Override
  void losePosition() throws SQLException {
    eventually(() -> assertThat(slots("active")).containsExactly("f"));
    slots("pg_drop_replication_slot(slot_name)");
  }

  private List<String> slots(String column) throws SQLException {
    return sql.column(
        "SELECT " + column + " FROM pg_replication_slots WHERE database = current_database()");
  }

  @Override
  void holdCommits() throws SQLException {
    nameStandbys("absent");
  }

  @Override
  void releaseCommits() throws SQLException {
    nameStandbys("");
  }

  private void nameStandbys(String names) throws SQLException {
    run("ALTER SYSTEM SET synchronous_standby_names = '" + names + "'", "SELECT pg_reload_conf()");
    eventually(() -> assertThat(sql.text("SHOW synchronous_standby_names")).isEqualTo(names));
    // It is the checkpointer that makes commits wait, and it reads its settings before it works.
    run("CHECKPOINT");
  }

  @Override
  boolean isCommitHeld() throws SQLException {
    return sql.isTrue("SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
  }

  @Override
  void createReader(String name, String password) throws SQLException {
    run("CREATE ROLE %s LOGIN PASSWORD '%s'".formatted(name, password));
  }

  @Test
  void aLargeKeyThatTheWalLeavesOutIsStillInvalidated() throws SQLException {
    run(
        "CREATE TABLE page (path text PRIMARY KEY, title text)",
        "ALTER TABLE page ALTER path SET STORAGE EXTERNAL",
        "INSERT INTO page VALUES (repeat('x', 2500), 'old')");
    String path = "x".repeat(2500);
    Cache<String, String> pages =
        node.cache("page", String.class, String.class).build(any -> load("SELECT title FROM page"));
    follow(Mapping.from("page", "path").toKey("page"));
    warm(pages, path);

    run("UPDATE page SET title = 'new'");

    awaitValue(pages, path, "new");
  }

  @Test
  void aPartitionedTableIsFollowedThroughItsRootAndItsPartitionsTruncation() throws SQLException {
    run(
        "CREATE TABLE \"Sale, net\" (id int PRIMARY KEY, name text) PARTITION BY RANGE (id)",
        "CREATE TABLE early PARTITION OF \"Sale, net\" FOR VALUES FROM (0) TO (10)");
    Cache<Long, String> sales =
        node.cache("sale", Long.class, String.class)
            .build(id -> load("SELECT name FROM early WHERE id = " + id));
    assertRefused(builder(url, Mapping.from("early", "id").toKey("sale")), "is a partition");
    follow(Mapping.from("public.\"Sale, net\"", "id").toKey("sale"));
    warm(sales, 1L);

    run("INSERT INTO early VALUES (1, 'new')");
    awaitValue(sales, 1L, "new");

    run("TRUNCATE early");
    awaitValue(sales, 1L, null);
  }

  @Test
  void aChangeMadeWhileTheTableHadAnotherNameIsNotMissed() throws SQLException {
    follow(PRODUCT).close();
    warm(products, 1L);
    run(
        "ALTER TABLE product RENAME TO aside",
        "UPDATE aside SET name = 'new' WHERE id = 1",
        "ALTER TABLE aside RENAME TO product");

    follow(PRODUCT);

    assertThat(products.get(1L)).isEqualTo("new");
  }

  @Test
  void anEngineThatIsClosedDuringASlowStartStopsOnceItHasStarted() throws SQLException {
    var address = new Address(url, Map.of());
    var table = new Table("public", "product");
    var log = new PostgresLog(address, sql, "slow_start");
    log.subscribe(Set.of(table));
    // Debezium creates the missing slot as it starts, which waits for this transaction.
    Sql blocker = connect();
    blocker.run("BEGIN; SELECT pg_current_xact_id()");
    var engine = new Engine(address, log.connector(""), Map.of(table, Set.of("id")), any -> {});
    eventually(() -> assertThat(slots("active")).containsExactly("t"));

    engine.close(Duration.ZERO);
    blocker.run("COMMIT");

    String readers =
        "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walsender' AND datname = current_database()";
    eventually(() -> assertThat(sql.rows(readers)).isEmpty());
  }

  @Test
  void anErrorOnItsThreadOrInAListenerDoesNotEndTheFollower() throws SQLException {
    var outOfMemory = new AtomicBoolean();
    var mappings =
        new AbstractList<Mapping>() {
          @Override
          public Mapping get(int index) {
            return PRODUCT;
          }

          @Override
          public int size() {
            if (outOfMemory.getAndSet(false)) {
              throw new OutOfMemoryError("once");
            }
            return 1;
          }
        };
    var assignment = new Assignment(node, new Address(url, Map.of()), "shop", mappings);
    Consumer<FollowerStats> faulty =
        stats -> {
          throw new AssertionError("always");
        };
    Follower follower = closing(Follower.start(assignment, faulty));

    outOfMemory.set(true);

    awaitState(follower, Follower.State.RETRYING);
    assertThat(follower.stats().problem().orElseThrow()).contains("OutOfMemoryError");
    warm(products, 1L);
    run("UPDATE product SET name = 'new' WHERE id = 1");
    awaitValue(products, 1L, "new");
  }

  @Test
  void theSlotMovesOnWhileMappedTablesAreQuietAndCanBeRemoved() throws SQLException {
    FollowerBuilder builder = builder(url, PRODUCT).name("shop");
    Follower follower = following(builder.start(node));
    run("CREATE TABLE other AS SELECT generate_series(1, 1000)");
    String written = sql.text("SELECT pg_current_wal_lsn()");

    eventually(
        () -> assertThat(slots("confirmed_flush_lsn >= '" + written + "'")).containsExactly("t"));
    assertThat(follower.stats().retainedBytes()).isPositive();
    assertThatThrownBy(builder::remove).hasMessageContaining("is active");

    follower.close();
    assertThat(builder.remove()).isTrue();
    assertThat(slots("slot_name")).isEmpty();
    assertThat(
            sql.rows("SELECT pubname FROM pg_publication UNION SELECT name FROM freshet_follower"))
        .isEmpty();
    assertThat(builder.remove()).isFalse();
  }

  @Test
  void setupsThatWouldLoseChangesOrBlockWritesAreRefused() throws SQLException {
    run("CREATE TABLE keyless (id int)", "CREATE UNLOGGED TABLE scratch (id int PRIMARY KEY)");
    assertRefused(
        builder(url, Mapping.from("keyless").toTag("t")),
        "ALTER TABLE keyless REPLICA IDENTITY FULL;");
    assertRefused(
        builder(url, Mapping.from("scratch").toTag("t")), "ALTER TABLE scratch SET LOGGED;");
    assertThat(sql.rows("SELECT * FROM pg_publication")).isEmpty();

    nameStandbys("*");
    try {
      assertRefused(builder(url, PRODUCT), "Name the standbys");
    } finally {
      nameStandbys("");
    }
    assertRefused(
        builder(PostgresServer.shared().newDatabase(), PRODUCT),
        "ALTER SYSTEM SET wal_level = logical;");
  }
}
