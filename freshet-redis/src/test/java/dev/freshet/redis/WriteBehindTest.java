package dev.freshet.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.Writer;
import dev.freshet.behind.QueueOptions;
import dev.freshet.error.OverloadedException;
import dev.freshet.error.WriteInDoubtException;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.servers.RedisCluster;
import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Key;
import dev.freshet.spi.Queues;
import dev.freshet.spi.WriteQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WriteBehindTest {
  private final Map<Long, String> rows = new ConcurrentHashMap<>(Map.of(1L, "old"));
  private final List<AutoCloseable> open = new ArrayList<>();
  private final QueueOptions options = new QueueOptions().maxDelay(Duration.ofHours(1));

  @AfterEach
  void closeLastFirst() throws Exception {
    for (int i = open.size() - 1; i >= 0; i--) {
      open.get(i).close();
    }
  }

  private <T extends AutoCloseable> T opened(T resource) {
    open.add(resource);
    return resource;
  }

  private RedisServer durable() {
    return opened(RedisServer.start("--appendonly", "yes", "--repl-diskless-sync-delay", "0"));
  }

  private Cache<Long, String> cache(String uri) {
    Writer<Long, String> writer =
        new Writer<>() {
          @Override
          public void put(Long id, String name) {
            rows.put(id, name.strip());
          }

          @Override
          public void remove(Long id) {
            rows.remove(id);
          }
        };
    return opened(Freshet.builder().store(uri).namespace("shop").build())
        .cache("name", Long.class, String.class)
        .writeBehind(writer, options)
        .build(rows::get);
  }

  private static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(10)).ignoreExceptions();
  }

  private void assertEveryNodeReadsEachPut(String uri) {
    Cache<Long, String> onA = cache(uri);
    Cache<Long, String> onB = cache(uri);
    for (int i = 0; i < 20; i++) {
      onA.putAll(Map.of(1L, "v" + i, 2L, "v" + i));
      assertThat(List.of(onB.get(1L), onA.get(2L), onB.get(1L))).containsOnly("v" + i);
    }
    onA.put(1L, " trimmed by the database ");
    onB.get(1L);
    onB.flush();
    assertThat(rows).isEqualTo(Map.of(1L, "trimmed by the database", 2L, "v19"));
    soon().until(() -> onB.get(1L).equals(rows.get(1L)));
  }

  @Test
  void everyNodeReadsEachPutWithTheDocumentedPermissions() {
    RedisServer redis = durable();
    Permissions.grant(redis, Permissions.documented("Every data server", "With write-behind"));
    assertEveryNodeReadsEachPut(Permissions.asUser(redis.uri()));
  }

  @Test
  void aClusterKeepsTheQueueInOneSlotThatMayMove() {
    RedisCluster cluster = opened(RedisCluster.start("--appendonly", "yes"));
    assertEveryNodeReadsEachPut(cluster.uri());
    options.waitForReplicas(1);
    Cache<Long, String> cache = cache(cluster.uri());
    cache.put(1L, "moved");

    int slot = cluster.slotOf("name");
    cluster.migrate(
        slot,
        cluster.primaryBeside(slot),
        () -> assertThatThrownBy(cache::flush).hasMessageContaining("who owns a slot"));
    soon().until(() -> cache.get(1L).equals("moved"));
    cache.flush();
    assertThat(rows).containsEntry(1L, "moved");
  }

  @Test
  void aRestartVoidsEntriesButNotTheQueue() {
    RedisServer redis = durable();
    Cache<Long, String> cache = cache(redis.uri());
    cache.put(1L, "new");
    List<String> keys = redis.command("KEYS", "shop:!queue*").lines().toList();
    assertThat(keys).isNotEmpty().allMatch(key -> redis.command("TTL", key).equals("-1"));

    redis.restart();
    soon().until(() -> cache.get(1L) != null);
    assertThat(cache.get(1L)).isEqualTo("new");
    cache.flush();
    assertThat(rows).containsEntry(1L, "new");
  }

  @Test
  void aPutThatAPausedServerRunsLateIsVoid() {
    RedisServer redis = durable();
    Cache<Long, String> cache = cache(redis.uri());
    cache.put(1L, "first");
    redis.pause();
    assertThatThrownBy(() -> cache.put(1L, "late"))
        .isInstanceOfAny(WriteInDoubtException.class, WriteRefusedException.class);
    assertThatThrownBy(() -> cache.put(1L, "later")).isInstanceOf(WriteRefusedException.class);
    redis.resume();

    assertThat(cache(redis.uri()).getUncached(1L)).isEqualTo("first");
  }

  @Test
  void aServerThatCouldLoseTheQueueIsRefusedUnlessLossIsAccepted() {
    RedisServer redis =
        opened(RedisServer.start("--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lru"));
    assertThatThrownBy(() -> cache(redis.uri()))
        .isInstanceOf(WriteRefusedException.class)
        .hasMessageContainingAll("maxmemory-policy \"allkeys-lru\"", "appendonly", "acceptLoss()");

    options.acceptLoss();
    Cache<Long, String> cache = cache(redis.uri());
    for (String evicted : List.of("items", "waiting", "head")) {
      cache.putAll(Map.of(1L, "may be lost", 2L, "may be lost"));
      redis.command("DEL", "shop:!queue:{name}:" + evicted);
      cache.put(1L, evicted);
      cache.flush();
      assertThat(rows).containsEntry(1L, evicted);
    }
  }

  @Test
  void aServerAtMaxmemoryPushesBackAndStillDrains() {
    RedisServer redis = durable();
    options.waitForRoom(Duration.ofMillis(20));
    Cache<Long, String> cache = cache(redis.uri());
    cache.put(1L, "new");
    redis.command("CONFIG", "SET", "maxmemory", "1");

    assertThatThrownBy(() -> cache.put(2L, "two")).isInstanceOf(OverloadedException.class);
    cache.flush();
    assertThat(rows).isEqualTo(Map.of(1L, "new"));
  }

  @Test
  void aPutThatNoReplicaConfirmsIsNotAcknowledged() {
    RedisServer primary = durable();
    options.waitForReplicas(1);
    Cache<Long, String> cache = cache(primary.uri());
    assertThatThrownBy(() -> cache.put(1L, "alone")).isInstanceOf(WriteInDoubtException.class);

    RedisServer replica =
        opened(RedisServer.start("--replicaof", "127.0.0.1", "" + primary.port()));
    soon().untilAsserted(() -> cache.put(1L, "first"));
    cache.put(2L, "second");
    assertThat(replica.command("HLEN", "shop:!queue:{name}:items")).isEqualTo("2");
    cache.flush(); // While there is a replica to confirm the batch.
  }

  @Test
  void waitingForFsyncWorksOrIsRefusedAtStart() {
    RedisServer redis = opened(RedisServer.start("--appendonly", "yes", "--appendfsync", "always"));
    options.waitForFsync();
    if (redis.command("COMMAND", "INFO", "WAITAOF").contains("waitaof")) {
      Cache<Long, String> cache = cache(redis.uri());
      cache.put(1L, "new");
      cache.flush();
      assertThat(rows).containsEntry(1L, "new");
      assertThat(redis.command("INFO", "commandstats")).contains("cmdstat_waitaof");

      redis.command("CONFIG", "SET", "appendfsync", "no");
      assertThatThrownBy(() -> cache.put(1L, "unsynced")).isInstanceOf(WriteInDoubtException.class);
      redis.command("CONFIG", "SET", "appendfsync", "always");
    } else {
      assertThatThrownBy(() -> cache(redis.uri())).hasMessageContaining("needs Redis 7.2");
    }
  }

  @Test
  void aPlainWritersBatchIsNotHandedOutUntilReplicasKnowOfIt() {
    Queues queues = (Queues) opened(Stores.impatient(durable().uri()));
    var change = new WriteQueue.Change(new Key("name:1"), new byte[1], 0);
    queues.queue("name", Queues.Confirmation.NONE).enqueue(List.of(change), 9, 1L << 53, false);
    WriteQueue queue = queues.queue("name", new Queues.Confirmation(1, false));

    var plain = new WriteQueue.Turn(1, Duration.ZERO, 9, 0, false, Duration.ofMinutes(5));
    assertThat(queue.take(plain).items()).isEmpty();
    var fenced = new WriteQueue.Turn(2, Duration.ZERO, 9, 0, false, Duration.ZERO);
    assertThat(queue.take(fenced).items()).hasSize(1);
  }

  @Test
  void writesGoByAgeThoughTheServersClockWasSetBack() {
    RedisServer redis = durable();
    long anHourAhead = (System.currentTimeMillis() + 3_600_000) * 1_000;
    redis.command("HSET", "shop:!queue:{name}:head", "version", Long.toString(anHourAhead));
    options.maxDelay(Duration.ofMillis(40));
    cache(redis.uri()).put(1L, "new");

    soon().until(() -> rows.get(1L).equals("new"));
  }
}
