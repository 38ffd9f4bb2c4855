package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.eventually;
import static dev.freshet.redis.Stores.failure;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.redis.Stores.startLog;
import static dev.freshet.spi.StoreException.Kind.MISCONFIGURED;
import static dev.freshet.spi.StoreException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.Writer;
import dev.freshet.behind.QueueOptions;
import dev.freshet.servers.RedisServer;
import dev.freshet.servers.SentinelGroup;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SentinelTest {
  @AutoClose private static final SentinelGroup GROUP = SentinelGroup.start();

  private final String namespace = Stores.newNamespace();

  @BeforeEach
  void awaitHealthy() {
    GROUP.awaitHealthy();
  }

  @Test
  void noReadIsStaleThroughAnOrderedFailoverAndAFailbackAfterACrash() {
    try (Traffic traffic = new Traffic(GROUP.uri(), 50);
        Store idle = Stores.open(GROUP.uri(), namespace)) {
      put(idle, KEY);
      traffic.awaitHits();
      RedisServer first = GROUP.primary();
      RedisServer second = GROUP.replica();

      GROUP.failOver();
      traffic.awaitHits();
      GROUP.awaitHealthy();
      traffic.awaitHits();

      second.kill();
      GROUP.awaitPrimary(first);
      second.restart();
      traffic.awaitHits();

      // It slept through both, and finds the same address with its old value still there.
      assertThat(first.command("EXISTS", namespace + ":item:0")).isEqualTo("1");
      assertThat(eventually().until(() -> idle.fetch(KEY), entries -> true))
          .containsExactly(Entry.ABSENT);
      assertThat(idle.epochChanges()).isPositive();
    }
  }

  @Test
  void aPrimaryThatNeverHeardItWasDeposedIsNotUsedAndReturnsEmpty() {
    RedisServer deposed = GROUP.primary();
    deposed.command("ACL", "SETUSER", "default", "-slaveof", "-replicaof");
    try (Store busy = Stores.open(GROUP.uri(), namespace);
        Store other = Stores.open(GROUP.uri(), namespace)) {
      put(busy, KEY);
      long old = startLog(busy, 1).identity();
      startLog(other, 1);
      CompletableFuture<Void> failover = CompletableFuture.runAsync(GROUP::failOver);
      // The log's identity tells the primaries apart. The nodes take turns, out of phase.
      int stepsOnNew = 0;
      long start = System.nanoTime();
      for (int step = 0; stepsOnNew < 200; step++) {
        assertThat(failover).isNotCompletedExceptionally();
        assertThat(System.nanoTime() - start).isLessThan(Duration.ofMinutes(2).toNanos());
        try {
          boolean onOld = startLog(step % 2 == 0 ? busy : other, 2).identity() == old;
          assertThat(onOld && stepsOnNew > 0).as("went back to the old primary").isFalse();
          stepsOnNew += onOld ? 0 : 1;
        } catch (StoreException e) {
          // While the Sentinels disagree, a node rightly uses neither.
        }
      }
      failover.join();
      assertThat(List.of(busy.epochChanges(), other.epochChanges())).doesNotContain(0L);

      busy.close(KEY, 3);
      GROUP.failOver();
      assertThat(deposed.command("EXISTS", namespace + ":item:0")).isEqualTo("1");
      try (Store later = Stores.open(GROUP.uri(), namespace)) {
        assertThat(later.fetch(KEY)).containsExactly(Entry.ABSENT);
      }
    } finally {
      deposed.command("ACL", "SETUSER", "default", "+@all");
    }
  }

  @Test
  void writesThatAReplicaConfirmedOutliveTheirPrimary() {
    Map<Long, String> rows = new ConcurrentHashMap<>();
    Writer<Long, String> writer =
        new Writer<>() {
          @Override
          public void put(Long id, String name) {
            rows.put(id, name);
          }

          @Override
          public void remove(Long id) {
            rows.remove(id);
          }
        };
    // The group keeps no log on disk, so the replica is all that saves them.
    var options = new QueueOptions().waitForReplicas(1).acceptLoss().maxDelay(Duration.ofHours(1));
    try (Freshet node = Freshet.builder().store(GROUP.uri()).namespace(namespace).build()) {
      Cache<Long, String> cache =
          node.cache("name", Long.class, String.class)
              .writeBehind(writer, options)
              .build(rows::get);
      eventually().ignoreExceptions().untilAsserted(() -> cache.put(1L, "flushed"));
      cache.flush();
      cache.putAll(Map.of(1L, "newer", 2L, "queued"));

      RedisServer first = GROUP.primary();
      RedisServer second = GROUP.replica();
      first.kill();
      GROUP.awaitPrimary(second);
      first.restart();
      assertThat(eventually().ignoreExceptions().until(() -> cache.get(1L), name -> true))
          .isEqualTo("newer");
      GROUP.awaitHealthy();
      eventually().ignoreExceptions().untilAsserted(() -> cache.put(3L, "after"));
      cache.flush();
    }
    assertThat(rows).isEqualTo(Map.of(1L, "newer", 2L, "queued", 3L, "after"));
  }

  @Test
  void needsAMajorityOfAllSentinelsThoughTheUriNamesOne() {
    List<RedisServer> sentinels = GROUP.sentinels();
    String uri = sentinels.get(0).uri().replace("redis", "redis-sentinel") + "/main";
    sentinels.get(1).pause();
    try (Store store = Stores.impatient(uri)) {
      put(store, KEY);
      sentinels.get(2).pause();
      eventually()
          .untilAsserted(
              () ->
                  assertThat(failure(UNAVAILABLE, () -> store.fetch(KEY)))
                      .hasMessageContaining("No majority of the 3 Sentinels"));
      sentinels.get(1).resume();
      eventually().untilAsserted(() -> put(store, KEY));
    } finally {
      sentinels.forEach(RedisServer::resume);
    }
  }

  @Test
  void logsInToSentinelsAndServersWithTheDocumentedRules() {
    GROUP.sentinels().forEach(s -> Permissions.grant(s, Permissions.documented("Sentinels")));
    Permissions.grant(GROUP.primary(), Permissions.documented("Every data", "With a database"));
    String uri = Permissions.asUser(GROUP.uri()) + "/2?sentinelLogin=";
    try (Store store = Stores.open(uri + Permissions.LOGIN);
        Store wrong = Stores.open(uri + "app:mistaken")) {
      put(store, KEY);
      assertThat(GROUP.primary().command("INFO", "keyspace")).contains("db2:keys=1");
      assertThat(failure(MISCONFIGURED, () -> wrong.fetch(KEY)))
          .hasMessageContaining("WRONGPASS")
          .hasMessageNotContaining("mistaken");
    }
  }
}
