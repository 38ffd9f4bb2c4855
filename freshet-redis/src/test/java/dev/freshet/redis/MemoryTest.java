package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.LONG;
import static dev.freshet.redis.Stores.eventually;
import static dev.freshet.redis.Stores.fill;
import static dev.freshet.redis.Stores.lease;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.redis.Stores.startLog;
import static dev.freshet.redis.Stores.statistic;
import static dev.freshet.spi.Entry.ABSENT;
import static dev.freshet.spi.Entry.WRITING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final Store store = Stores.open(redis.uri());

  @Test
  void aFullServerStoresNothingNewAndSaysSoWithAMark() {
    List<Key> keys = Stores.keys(4);
    put(store, keys.subList(0, 1));
    lease(store, keys.subList(1, 3), 5);
    redis.command("CONFIG", "SET", "maxmemory", "1");

    fill(store, keys.subList(1, 3), 5, 10);
    for (List<Entry> answer :
        List.of(lease(store, keys, 6), store.stamp(keys, 7, LONG.plus(LONG)))) {
      assertThat(answer.get(0)).isInstanceOf(Entry.Value.class);
      assertThat(answer.subList(1, 4)).containsOnly(WRITING);
    }
    assertThat(redis.command("DBSIZE")).isEqualTo("1");
  }

  @Test
  void aFullServerStillInvalidates() {
    put(store, KEY);
    redis.command("CONFIG", "SET", "maxmemory", "1");

    Log.Tail start = startLog(store, 1);
    store.open(KEY, 2, LONG);
    store.extend(KEY, 2, LONG);
    assertThat(store.fetch(KEY)).containsExactly(WRITING);
    assertThat(store.close(KEY, 2).repaired()).isFalse();
    assertThat(store.fetch(KEY)).containsExactly(ABSENT);
    assertThat(store.sync(start, 3, LONG).hashes()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "noeviction",
        "allkeys-lru",
        "allkeys-lfu",
        "allkeys-random",
        "volatile-lru",
        "volatile-lfu",
        "volatile-random",
        "volatile-ttl"
      })
  void noReadIsStaleAndNoCallFailsAtMaxmemory(String policy) {
    try (Traffic traffic = new Traffic(redis.uri(), 2000)) {
      traffic.awaitHits();
      traffic.awaitWrites();
      String limit = Long.toString(statistic(redis, "used_memory:") - 10_000);
      redis.command("CONFIG", "SET", "maxmemory-policy", policy, "maxmemory", limit);
      String pressure = policy.equals("noeviction") ? "total_error_replies:" : "evicted_keys:";
      eventually().until(() -> statistic(redis, pressure) > 300);
      traffic.awaitWrites();
      assertThat(traffic.outages()).isZero();
    }
  }
}
