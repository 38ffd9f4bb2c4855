package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.LONG;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.redis.Stores.startLog;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
  private static final String ENTRY = "shop:item:0";
  private static final String LOG = "shop:!log";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private final Store store = Stores.open(REDIS.uri());

  @BeforeEach
  void flush() {
    REDIS.command("FLUSHALL");
  }

  @Test
  void aValueTakesTwentyThreeBytesMoreThanItsPayload() {
    put(store, KEY);
    assertThat(REDIS.command("STRLEN", ENTRY)).isEqualTo("293");
  }

  @Test
  void everyKeyExpires() {
    List<Key> keys = Stores.keys(4);
    startLog(store, 1);
    put(store, keys.subList(0, 1));
    Stores.lease(store, keys.subList(1, 2), 1);
    store.stamp(keys.subList(2, 3), 1, LONG);
    store.open(keys.subList(3, 4), 1, LONG);
    assertThat(REDIS.command("INFO", "keyspace")).contains("keys=5,expires=5");
  }

  @Test
  void useKeepsTheLogAlive() {
    startLog(store, 1);
    REDIS.command("EXPIRE", LOG, "600");
    startLog(store, 2);
    assertThat(timeLeft(LOG)).isGreaterThan(Duration.ofHours(23));
  }

  @Test
  void extendingAMarkOrLeaseExtendsItsKey() {
    store.mark(KEY, 1, LONG);
    Stores.lease(store, Stores.keys(2), 1);
    store.extend(Stores.keys(2), 1, LONG.multipliedBy(3));
    assertThat(timeLeft(ENTRY)).isGreaterThan(LONG.multipliedBy(2));
    assertThat(timeLeft("shop:item:1")).isGreaterThan(LONG.multipliedBy(2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis.call('SET', key, '')",
        "redis.call('SET', key, string.rep('V', 100))",
        "redis.call('SET', key, string.sub(redis.call('GET', key), 1, 20))",
        "redis.call('SET', key, 'W' .. string.sub(redis.call('GET', key), 2, 30))",
        "redis.call('SET', key, 'L' .. string.sub(redis.call('GET', key), 2))",
        "redis.call('SET', key, string.sub(redis.call('GET', key), 1, 17) .. string.rep('\\0', 20))",
        "redis.call('DEL', key) redis.call('HSET', key, 'a', 'b')"
      })
  void whatItCannotReadIsAbsentAndOverwritten(String damage) {
    startLog(store, 1);
    store.append(KEY);
    put(store, KEY);
    REDIS.command("EVAL", "for _, key in ipairs(KEYS) do " + damage + " end", "2", ENTRY, LOG);

    assertThat(store.fetch(KEY)).containsExactly(Entry.ABSENT);
    put(store, KEY);
    assertThat(startLog(store, 2).identity()).isEqualTo(2);
  }

  @Test
  void aLogThatLostRecordsIsNotAppendedTo() {
    startLog(store, 1);
    store.append(Stores.keys(3));
    REDIS.command(
        "EVAL", "redis.call('SET', KEYS[1], redis.call('GETRANGE', KEYS[1], 0, 40))", "1", LOG);
    assertThat(store.append(KEY)).isEqualTo(Log.Tail.MISSING);
  }

  @Test
  void namespacesAndDatabasesAreApart() {
    put(store, KEY);
    try (Store otherNamespace = Stores.open(REDIS.uri(), "other");
        Store otherDatabase = Stores.open(REDIS.uri() + "/3")) {
      assertThat(otherNamespace.fetch(KEY)).containsExactly(Entry.ABSENT);
      assertThat(otherDatabase.fetch(KEY)).containsExactly(Entry.ABSENT);
      put(otherDatabase, KEY);
    }
    assertThat(REDIS.command("INFO", "keyspace")).contains("db0:keys=1", "db3:keys=1");
  }

  @Test
  void everyReleasePlacesTheCopiesOfAWideTagAlike() {
    // The number 0 hashes to slot 13907, and 3 to slot 1584.
    assertThat(WideTags.copyFor(new Key("*a"), 13888).text()).isEqualTo("*a{0}");
    assertThat(WideTags.copyFor(new Key("*a"), 1599).text()).isEqualTo("*a{3}");
    assertThat(WideTags.withCopies(List.of(new Key("*a"), new Key("b")))).hasSize(2 + 256);
  }

  private static Duration timeLeft(String name) {
    return Duration.ofMillis(Long.parseLong(REDIS.command("PTTL", name)));
  }
}
