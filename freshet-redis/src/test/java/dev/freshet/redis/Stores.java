package dev.freshet.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/** Short ways to open stores and take steps. */
final class Stores {
  static final Duration LONG = Duration.ofMinutes(10);

  /** For tests that wait for a timeout. */
  static final Duration IMPATIENT = Duration.ofMillis(400);

  static final List<Key> KEY = keys(1);

  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  private Stores() {}

  static String newNamespace() {
    return "shop" + NAMESPACES.incrementAndGet();
  }

  static Store open(String uri) {
    return open(uri, "shop");
  }

  static Store open(String uri, String namespace) {
    return RedisStore.builder(uri).namespace(namespace).timeout(Duration.ofSeconds(20)).build();
  }

  static Store impatient(String uri) {
    return RedisStore.builder(uri).namespace("shop").timeout(IMPATIENT).build();
  }

  static List<Key> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Key("item:" + i)).toList();
  }

  static List<Entry> lease(Store store, List<Key> keys, long token) {
    return store.lease(
        keys.stream().map(key -> new Store.Claim(key, Store.NO_TOKEN)).toList(), token, LONG);
  }

  static void fill(Store store, List<Key> keys, long lease, int bytes) {
    byte[] payload = new byte[bytes];
    store.fill(keys.stream().map(key -> new Store.Fill(key, lease, 1, payload, LONG)).toList());
  }

  static void put(Store store, List<Key> keys) {
    lease(store, keys, -1);
    fill(store, keys, -1, 270);
    assertThat(store.fetch(keys)).hasOnlyElementsOfType(Entry.Value.class);
  }

  static Log.Tail startLog(Store store, long identity) {
    return store.sync(Log.Tail.MISSING, identity, Duration.ofMillis(2)).tail();
  }

  static StoreException failure(StoreException.Kind kind, Runnable step) {
    StoreException failure = catchThrowableOfType(StoreException.class, step::run);
    assertThat(failure).as("the step's failure").isNotNull();
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
    return failure;
  }

  /** The number after a label in INFO. */
  static long statistic(RedisServer server, String label) {
    Matcher number = Pattern.compile(label + "(\\d+)").matcher(server.command("INFO", "all"));
    assertThat(number.find()).as(label).isTrue();
    return Long.parseLong(number.group(1));
  }

  /** Retries through store failures. */
  static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptionsInstanceOf(StoreException.class);
  }
}
