package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.startLog;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Steps that do without a script when they can. */
class GlanceTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private final Store store = Stores.open(REDIS.uri());
  private final List<Log.Page> arrivals = new ArrayList<>();
  private Log.Tail start;

  @BeforeEach
  void startWithOneRecord() {
    REDIS.command("FLUSHALL");
    start = startLog(store, 1);
    store.append(KEY);
    REDIS.command("CONFIG", "RESETSTAT");
  }

  @Test
  void aSyncAndALeaseUsuallyRunNoScript() {
    assertThat(sync(start).hashes()).containsExactly(KEY.get(0).hash());
    assertThat(Stores.lease(store, KEY, 7)).containsExactly(new Entry.Leased(7));
    assertThat(Stores.lease(store, KEY, 8)).containsExactly(new Entry.Leased(7));
    assertThat(REDIS.command("INFO", "commandstats")).doesNotContain("eval");
  }

  @Test
  void aSyncGetsEveryRecordWhateverItGuessedAndWhereverTheRingWraps() {
    Log.Tail tail = sync(start).tail();
    for (int count : new int[] {0, 8, 9, 2_000, 3, Log.CAPACITY - 2_025, 5, 5}) {
      List<Key> keys = Stores.keys(count);
      if (count > 0) {
        store.append(keys);
      }
      Log.Page page = sync(tail);
      assertThat(page.hashes()).isEqualTo(keys.stream().mapToLong(Key::hash).toArray());
      tail = page.tail();
    }
    assertThat(tail.offset()).isGreaterThan(Log.CAPACITY);
  }

  @Test
  void aSyncTravelsWithAnotherStep() {
    board(start);
    store.fetch(KEY);
    assertThat(arrivals).singleElement().extracting(page -> page.tail().offset()).isEqualTo(1L);
    assertThat(Stores.statistic(REDIS, "cmdstat_time:calls=")).as("batches").isEqualTo(1);
  }

  @Test
  void butNotPastAnotherNodesClaim() {
    store.sync(start.readOnlyBy(5), 5, Duration.ZERO);
    board(start);
    assertThat(store.append(KEY).soleReader()).isEqualTo(5);
    assertThat(arrivals).containsExactly((Log.Page) null);
  }

  @Test
  void norOnAnotherLog() {
    REDIS.command("FLUSHALL");
    startLog(store, 2);
    store.append(KEY);
    board(start);
    store.fetch(KEY);
    assertThat(arrivals).containsExactly((Log.Page) null);
  }

  private Log.Page sync(Log.Tail from) {
    return store.sync(from, 99, Duration.ofMillis(2));
  }

  private void board(Log.Tail from) {
    store.carry(
        new Log.Passenger() {
          @Override
          public Log.Tail board() {
            return from;
          }

          @Override
          public void arrive(Log.Page page) {
            arrivals.add(page);
          }
        });
  }
}
