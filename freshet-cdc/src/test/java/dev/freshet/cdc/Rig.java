package dev.freshet.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.RedisServer;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A new database with a product table, and nodes in a new namespace of a real Redis. */
abstract class Rig {
  static final Mapping PRODUCT = Mapping.from("product", "id").toKey("product");
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final RedisServer REDIS = RedisServer.start();

  final String namespace = "n" + UUID.randomUUID();
  final AtomicInteger loads = new AtomicInteger();

  String url;
  Sql sql;
  Freshet node;
  Cache<Long, String> products;

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  abstract DatabaseServer server();

  @BeforeEach
  void createShop() throws SQLException {
    url = server().newDatabase();
    sql = connect();
    run(
        "CREATE TABLE product (id int PRIMARY KEY, name varchar(50), category int DEFAULT 7)",
        "INSERT INTO product VALUES (1, 'old', 7), (2, 'two', 8), (3, 'three', 9)");
    node = node(redis());
    products = products(node);
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
  }

  <T extends AutoCloseable> T closing(T resource) {
    resources.push(resource);
    return resource;
  }

  static String redis() {
    return REDIS.uri();
  }

  FaultyProxy proxyToRedis() {
    return closing(FaultyProxy.to(REDIS.port()));
  }

  Sql connect() throws SQLException {
    return closing(new Sql(DriverManager.getConnection(url)));
  }

  Freshet node(String store) {
    return closing(Freshet.builder().store(store).namespace(namespace).build());
  }

  Cache<Long, String> products(Freshet on) {
    return on.cache("product", Long.class, String.class)
        .ttl(Duration.ofHours(1))
        .build(id -> load("SELECT name FROM product WHERE id = " + id));
  }

  String load(String query) throws SQLException {
    loads.incrementAndGet();
    return sql.column(query).stream().findFirst().orElse(null);
  }

  void run(String... statements) throws SQLException {
    for (String statement : statements) {
      sql.run(statement);
    }
  }

  static FollowerBuilder builder(String url, Mapping... mappings) {
    FollowerBuilder builder = Follower.of(url);
    Stream.of(mappings).forEach(builder::map);
    return builder;
  }

  /** Starts a follower on a node of its own, and waits until it has caught up. */
  Follower follow(Mapping... mappings) {
    return following(builder(url, mappings).start(node(redis())));
  }

  Follower following(Follower follower) {
    closing(follower);
    awaitState(follower, Follower.State.FOLLOWING);
    return follower;
  }

  static void awaitState(Follower follower, Follower.State state) {
    eventually(() -> assertThat(follower.stats()).returns(state, FollowerStats::state));
  }

  static <K> void awaitValue(Cache<K, String> cache, K key, String expected) {
    eventually(() -> assertThat(cache.get(key)).as("%s of %s", key, cache).isEqualTo(expected));
  }

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(PATIENCE)
        .untilAsserted(assertion);
  }

  /** Fails unless the entry is served without a load. */
  <K> void assertCached(Cache<K, String> cache, K key) {
    int before = loads.get();
    cache.get(key);
    assertThat(loads).as("loads after reading %s of %s", key, cache).hasValue(before);
  }

  /** Reads the entries, and makes sure that they are cached. */
  @SafeVarargs
  final <K> void warm(Cache<K, String> cache, K... keys) {
    for (K key : keys) {
      eventually(() -> assertCached(cache, key));
    }
  }

  void assertRefused(FollowerBuilder builder, String fix) {
    assertThatThrownBy(() -> closing(builder.start(node)))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining(fix);
  }

  /** Starts a follower, running as the superuser each fix that it asks for. */
  Follower followAfterFixes(FollowerBuilder builder, List<String> fixes) throws SQLException {
    while (true) {
      try {
        return following(builder.start(node));
      } catch (SetupException e) {
        assertThat(e).hasMessageMatching("(?is).*run: .*");
        String fix = e.getMessage().replaceFirst("(?is).*run: ", "");
        assertThat(fixes).doesNotContain(fix);
        fixes.add(fix);
        run(fix.split(";", 0));
      }
    }
  }
}
