package dev.freshet.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.error.LoadTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FreshetExtensionTest {
  // sample: testing-expiry
  @RegisterExtension final FreshetExtension freshet = new FreshetExtension();

  final Map<String, Integer> database = new HashMap<>(Map.of("kettle", 30));

  CacheBuilder<String, Integer> prices(Freshet node) {
    return node.cache("price", String.class, Integer.class).ttl(Duration.ofMinutes(5)).jitter(0);
  }

  @Test
  void aPriceExpiresAfterItsTtl() throws InterruptedException {
    Cache<String, Integer> prices = prices(freshet.embedded()).build(database::get);
    prices.get("kettle");
    database.put("kettle", 25); // Behind the cache's back.

    freshet.advance(Duration.ofSeconds(299));
    assertThat(prices.get("kettle")).isEqualTo(30);

    freshet.advance(Duration.ofSeconds(1));
    assertThat(prices.get("kettle")).isEqualTo(25);
  }

  // end sample

  // sample: testing-nodes
  @Test
  void aWriteOnOneNodeReachesAnother() {
    Cache<String, Integer> here = prices(freshet.newNode()).build(database::get);
    Cache<String, Integer> there = prices(freshet.newNode()).build(database::get);
    assertThat(there.get("kettle")).isEqualTo(30);

    here.write("kettle", () -> database.put("kettle", 25));

    assertThat(there.get("kettle")).isEqualTo(25);
  }

  // end sample

  // sample: testing-refresh
  @Test
  void aHotPriceIsRefreshedBeforeItExpires() throws InterruptedException {
    Cache<String, Integer> prices = prices(freshet.embedded()).refreshAhead().build(database::get);
    prices.get("kettle");
    database.put("kettle", 25);

    freshet.advance(Duration.ofMinutes(5).minusMillis(10));
    assertThat(prices.get("kettle")).isEqualTo(30); // A hit, which starts the refresh.
    freshet.awaitBackgroundWork();

    assertThat(prices.get("kettle")).isEqualTo(25);
  }

  // end sample

  @Test
  void onlyAWriteOnTheSharedStoreMovesTheClock() {
    prices(freshet.embedded()).build().invalidate("kettle");
    assertThat(freshet.elapsed()).isZero();

    prices(freshet.newNode()).build().invalidate("kettle");
    assertThat(freshet.elapsed()).isBetween(Duration.ofMillis(4), Duration.ofMillis(51));
  }

  @Test
  void entriesOutliveTheNodeThatLoadedThem() {
    try (Freshet first = freshet.newNode()) {
      prices(first).build(database::get).get("kettle");
    }

    assertThat(prices(freshet.newNode()).build(key -> -1).get("kettle")).isEqualTo(30);
  }

  @Test
  void aNodeWaitsForAnotherNodesLoad() throws Exception {
    var loading = new CompletableFuture<Boolean>();
    var row = new CompletableFuture<Integer>();
    Cache<String, Integer> slow =
        prices(freshet.newNode()).build(key -> loading.complete(true) ? row.get() : null);
    CompletableFuture<Integer> first = slow.getAsync("kettle");
    loading.get(10, SECONDS);

    CompletableFuture<Integer> second =
        prices(freshet.newNode()).build(key -> -1).getAsync("kettle");
    await().until(() -> !freshet.elapsed().isZero());
    row.complete(30);

    assertThat(List.of(first.get(10, SECONDS), second.get(10, SECONDS))).containsOnly(30);
  }

  @Test
  void advancingRunsEveryReloadThatFallsDue() throws InterruptedException {
    Cache<String, Integer> prices =
        prices(freshet.embedded())
            .reloadEvery(Duration.ofMinutes(1), () -> List.of("kettle"), 100)
            .build(database::get);

    freshet.advance(Duration.ofMinutes(10));

    assertThat(prices.stats().loads()).isEqualTo(11);
  }

  @Test
  void aBlockedLoaderHangsNeitherItsTimeoutNorTheClock() throws InterruptedException {
    var row = new CompletableFuture<Integer>();
    Cache<String, Integer> prices =
        prices(freshet.embedded()).loadTimeout(Duration.ofMillis(20)).build(key -> row.get());

    assertThatThrownBy(() -> prices.get("kettle")).isInstanceOf(LoadTimeoutException.class);
    freshet.advance(Duration.ofHours(1));

    assertThat(freshet.elapsed()).isEqualTo(Duration.ofHours(1).plusMillis(20));
    row.complete(30);
  }

  @Test
  void theNextTestGetsNewNodesAndANewClock() throws InterruptedException {
    Cache<String, Integer> prices = prices(freshet.newNode()).build(database::get);
    prices.get("kettle");
    freshet.advance(Duration.ofSeconds(1));

    freshet.afterEach(null);

    assertThatThrownBy(() -> prices.get("kettle")).hasMessageContaining("closed");
    assertThat(freshet.elapsed()).isZero();
    assertThat(prices(freshet.newNode()).build(key -> -1).get("kettle")).isEqualTo(-1);
  }

  @Test
  void theClockNeverGoesBack() {
    assertThatThrownBy(() -> freshet.advance(Duration.ofSeconds(-1)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("from zero to 366 days");
  }
}
