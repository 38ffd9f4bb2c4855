package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.LONG;
import static dev.freshet.redis.Stores.eventually;
import static dev.freshet.redis.Stores.failure;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.redis.Stores.startLog;
import static dev.freshet.spi.Entry.ABSENT;
import static dev.freshet.spi.StoreException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.servers.RedisCluster;
import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.util.JedisClusterCRC16;

class ClusterTest extends RealTimeContract {
  @AutoClose private static final RedisCluster CLUSTER = RedisCluster.start();

  private final String namespace = Stores.newNamespace();

  @BeforeAll
  static void allowOnlyWhatTheManualLists() {
    CLUSTER.nodes().forEach(ClusterTest::grant);
  }

  @Override
  protected String uri() {
    return Permissions.asUser(CLUSTER.uri());
  }

  @Override
  protected void evict(String name) {
    CLUSTER.primaryOf(slotOf(name)).command("DEL", name);
  }

  @Test
  void aHungShardCostsOneTimeoutAndThenOnlyItsOwnEntries() {
    int logSlot = slotOf("shop:!log");
    RedisServer lost = CLUSTER.primaryBeside(logSlot);
    List<Key> keys = Stores.keys(60);
    List<Key> onLost = keys.stream().filter(key -> ownerOf("shop", key).equals(lost)).toList();
    List<Key> elsewhere = keys.stream().filter(key -> !onLost.contains(key)).toList();
    String seeds = Permissions.asUser(lost.uri()) + ",127.0.0.1:" + CLUSTER.partnerOf(lost).port();

    try (Store store = Stores.impatient(seeds)) {
      List<Key> copies =
          elsewhere.stream().map(key -> store.copyFor(new Key("*item"), key)).distinct().toList();
      eventually().untilAsserted(() -> put(store, keys));
      store.stamp(copies, 1, LONG);
      startLog(store, 1);
      lost.pause();
      try (Store latecomer = Stores.impatient(seeds)) {
        // Were each to wait for a timeout, the replica would take over long before the last.
        for (int i = 0; i < 100; i++) {
          failure(UNAVAILABLE, () -> store.fetch(onLost));
        }
        failure(UNAVAILABLE, () -> store.fetch(elsewhere));
        assertThat(latecomer.append(KEY).identity()).isEqualTo(1);

        assertThat(eventually().until(() -> store.fetch(onLost), entries -> true))
            .containsOnly(ABSENT);
        assertThat(store.fetch(elsewhere)).hasOnlyElementsOfType(Entry.Value.class);
        assertThat(store.fetch(copies)).hasOnlyElementsOfType(Entry.Value.class);
        assertThat(startLog(store, 2).identity()).isEqualTo(1);
        assertThat(store.epochChanges()).isPositive();
      } finally {
        lost.resume();
        CLUSTER.awaitHealthy();
      }
    }
  }

  @Test
  void followsASlotWhileItMigrates() {
    int slot = slotOf(namespace + ":item:0");
    RedisServer source = CLUSTER.primaryOf(slot);
    RedisServer target = CLUSTER.primaryBeside(slot);
    try (Store store = Stores.open(uri(), namespace)) {
      put(store, KEY);
      CLUSTER.migrate(
          slot,
          target,
          () -> {
            assertThat(store.fetch(KEY)).containsExactly(ABSENT);
            put(store, KEY);
            assertThat(store.close(KEY, 1).repaired()).isTrue();
          });
      assertThat(store.fetch(KEY)).containsExactly(ABSENT);
      put(store, KEY);
      assertThat(target.command("EXISTS", namespace + ":item:0")).isEqualTo("1");
    } finally {
      CLUSTER.awaitHealthy();
      CLUSTER.migrate(slot, source);
      CLUSTER.awaitHealthy();
    }
  }

  @Test
  void anEntryOrLogThatMigratesAwayAndBackIsAbsent() {
    // While it was away, a failover there could have undone a write that removed it.
    for (String name : List.of("item:0", "!log")) {
      int slot = slotOf(namespace + ":" + name);
      RedisServer home = CLUSTER.primaryOf(slot);
      try (Store store = Stores.open(uri(), namespace)) {
        put(store, KEY);
        startLog(store, 1);
      }
      CLUSTER.migrate(slot, CLUSTER.primaryBeside(slot));
      CLUSTER.awaitHealthy();
      Runnable check =
          () -> {
            try (Store store = Stores.open(uri(), namespace)) {
              if (name.equals("!log")) {
                assertThat(startLog(store, 2).identity()).isEqualTo(2);
              } else {
                assertThat(store.fetch(KEY)).containsExactly(ABSENT);
              }
            }
          };
      CLUSTER.migrate(slot, home, check);
      assertThat(home.command("EXISTS", namespace + ":" + name)).isEqualTo("1");
      check.run();
      CLUSTER.awaitHealthy();
    }
  }

  @Test
  void noReadIsStaleThroughResharding() {
    try (Traffic traffic = new Traffic(uri(), 50)) {
      traffic.awaitHits();
      for (String name : List.of("!log", "row:0", "row:1")) {
        int slot = slotOf(traffic.namespace() + ":" + name);
        RedisServer home = CLUSTER.primaryOf(slot);
        for (RedisServer target : List.of(CLUSTER.primaryBeside(slot), home)) {
          CLUSTER.migrate(slot, target, traffic::awaitHits);
          traffic.awaitHits();
          CLUSTER.awaitHealthy();
        }
      }
    }
  }

  @Test
  void aNodeThatNeverTouchesACrashedShardStillSeesWrites() {
    int logSlot = slotOf(namespace + ":!log");
    RedisServer crashed = CLUSTER.primaryBeside(logSlot);
    int id =
        IntStream.range(0, 1000)
            .filter(i -> ownerOf(namespace, new Key("row:" + i)).equals(crashed))
            .findFirst()
            .orElseThrow();
    AtomicInteger row = new AtomicInteger();
    try (Freshet writer = Freshet.builder().store(uri()).namespace(namespace).build();
        Freshet reader = Freshet.builder().store(uri()).namespace(namespace).build()) {
      Cache<Integer, Integer> written = rows(writer, row);
      Cache<Integer, Integer> read = rows(reader, row);
      eventually().until(() -> read.get(id) == 0 && reader.cacheStats().get("row").nearHits() > 0);

      crashed.kill();
      written.write(id, row::incrementAndGet);
      assertThat(read.get(id)).isEqualTo(1);
    } finally {
      crashed.restart();
      grant(crashed);
      CLUSTER.awaitHealthy();
    }
  }

  private static Cache<Integer, Integer> rows(Freshet node, AtomicInteger row) {
    return node.cache("row", Integer.class, Integer.class).build(id -> row.get());
  }

  @Test
  void noReadIsStaleThroughAnOrderedFailoverAndACrash() {
    try (Traffic traffic = new Traffic(uri(), 50)) {
      traffic.awaitHits();
      int logSlot = slotOf(traffic.namespace() + ":!log");
      CLUSTER.failOver(CLUSTER.primaryOf(logSlot));
      traffic.awaitHits();

      RedisServer crashed = CLUSTER.primaryBeside(logSlot);
      crashed.kill();
      CLUSTER.awaitPromotion(CLUSTER.partnerOf(crashed));
      crashed.restart();
      grant(crashed);
      traffic.awaitHits();
      CLUSTER.awaitHealthy();
    }
  }

  private static void grant(RedisServer node) {
    Permissions.grant(node, Permissions.documented("Every data server", "In a Cluster"));
  }

  private static RedisServer ownerOf(String namespace, Key key) {
    return CLUSTER.primaryOf(slotOf(namespace + ":" + key));
  }

  private static int slotOf(String name) {
    return JedisClusterCRC16.getSlot(name);
  }
}
