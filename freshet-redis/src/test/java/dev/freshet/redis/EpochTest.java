package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.LONG;
import static dev.freshet.redis.Stores.eventually;
import static dev.freshet.redis.Stores.failure;
import static dev.freshet.redis.Stores.fill;
import static dev.freshet.redis.Stores.lease;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.redis.Stores.startLog;
import static dev.freshet.spi.Entry.ABSENT;
import static dev.freshet.spi.StoreException.Kind.TRANSIENT;
import static dev.freshet.spi.StoreException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EpochTest {
  @AutoClose private final RedisServer redis = RedisServer.start("--repl-diskless-sync-delay", "0");
  @AutoClose private final Store store = Stores.open(redis.uri());

  @Test
  void nothingComesBackFromAnOldSnapshot() {
    List<Key> keys = Stores.keys(3);
    startLog(store, 1);
    put(store, keys.subList(0, 1));
    lease(store, keys.subList(1, 2), 2);
    store.open(keys.subList(2, 3), 3, LONG);
    redis.command("SAVE");
    redis.restart();
    assertThat(redis.command("DBSIZE")).isEqualTo("4");

    failure(TRANSIENT, () -> store.fetch(keys));
    fill(store, keys, 2, 10);
    assertThat(store.fetch(keys)).containsOnly(ABSENT);
    assertThat(store.close(keys.subList(2, 3), 3))
        .isEqualTo(new Store.Closed(true, Log.Tail.MISSING));
    assertThat(startLog(store, 4).identity()).isEqualTo(4);
    assertThat(store.epochChanges()).isEqualTo(1);
  }

  @Test
  void aDemotedPrimaryIsNotReadThoughItHoldsTheNewEpochsValues() {
    try (RedisServer next = RedisServer.start("--repl-diskless-sync-delay", "0");
        Store other = Stores.open(next.uri())) {
      put(store, KEY);
      redis.command("REPLICAOF", "127.0.0.1", Integer.toString(next.port()));
      eventually().until(() -> redis.command("INFO").contains("master_link_status:up"));
      put(other, Stores.keys(2));
      eventually().until(() -> redis.command("DBSIZE").equals("2"));

      assertThat(failure(UNAVAILABLE, () -> store.fetch(KEY))).hasMessageContaining("replica");
      failure(UNAVAILABLE, () -> startLog(store, 1));
      failure(UNAVAILABLE, () -> lease(store, KEY, 1));

      redis.command("REPLICAOF", "NO", "ONE");
      assertThat(store.fetch(KEY)).containsExactly(ABSENT);
    }
  }

  @Test
  void aReadNoticesANewEpochOnTheSameConnection() {
    put(store, KEY);
    demoteAndPromote();
    assertThat(store.fetch(KEY)).containsExactly(ABSENT);
    assertThat(store.epochChanges()).isEqualTo(1);
  }

  @Test
  void theAnswerOfAScriptThatRanUnderTheOldEpochIsNotUsed() {
    put(store, KEY);
    demoteAndPromote();
    failure(TRANSIENT, () -> lease(store, KEY, 1));
    assertThat(lease(store, KEY, 2)).containsExactly(new Entry.Leased(2));
  }

  @Test
  void aFlushEndsLeasesAndTheLog() {
    Log.Tail before = startLog(store, 1);
    lease(store, KEY, 2);
    redis.command("FLUSHALL");
    fill(store, KEY, 2, 10);
    assertThat(store.fetch(KEY)).containsExactly(ABSENT);
    assertThat(store.sync(before, 3, LONG).complete()).isFalse();
  }

  @Test
  void aScriptThatTheServerForgotRunsOnce() {
    startLog(store, 1);
    store.append(KEY);
    redis.command("SCRIPT", "FLUSH");
    assertThat(store.append(KEY).offset()).isEqualTo(2);
  }

  private void demoteAndPromote() {
    // Of itself, which it can never sync with, so it keeps its data.
    redis.command("REPLICAOF", "127.0.0.1", Integer.toString(redis.port()));
    redis.command("REPLICAOF", "NO", "ONE");
    assertThat(redis.command("DBSIZE")).isEqualTo("1");
  }
}
