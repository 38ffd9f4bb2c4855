package dev.freshet.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Freshet;
import dev.freshet.monitor.CacheStats;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/**
 * The same shop twice, on one PostgreSQL and one Redis, while prices only rise. A page is stale if
 * its price is below one whose change had been answered before the page was asked for.
 */
class TwoInstancesTest {
  private static final int CHANGES = Integer.getInteger("shop.changes", 100);
  private static final int READERS = 6;
  private static final Pattern PRICE = Pattern.compile("\"priceCents\":(\\d+)");
  private static final long FIRST_PRICE = 10_000;

  private final AtomicLong answered = new AtomicLong();
  private final LongAdder pages = new LongAdder();
  private final LongAdder stale = new LongAdder();
  private Map<String, CacheStats> stats;

  /** With the starter off, the view counter still needs a node. */
  static class WithoutStarter {
    @Bean
    Freshet freshet(Environment environment) {
      return Freshet.connect(environment.getRequiredProperty("spring.data.redis.url"));
    }
  }

  @Test
  void freshetShowsNoStalePage() throws Exception {
    List<String> paths =
        List.of("/products/1", "/products/1", "/categories/kitchen", "/search?text=kettle");
    run("Freshet", paths, () -> true, List.of(), "freshet.timeout=5s");
    for (String cache : List.of("product", "listing", "search")) {
      assertThat(stats.get(cache).hitRate()).as(cache).isPositive();
    }
    assertThat(stale.sum()).isZero();
  }

  /** Shows that the check can fail. Only the detail page, whose annotations are all Spring's. */
  @Test
  void springDataRedisShowsSome() throws Exception {
    run(
        "Spring Data Redis",
        List.of("/products/1"),
        () -> stale.sum() > 0,
        List.of(WithoutStarter.class),
        "freshet.enabled=false");
    assertThat(stale.sum()).isPositive();
  }

  private void run(
      String cache,
      List<String> paths,
      BooleanSupplier enough,
      List<Class<?>> extras,
      String setting)
      throws Exception {
    String database = "spring.datasource.url=" + PostgresServer.shared().newDatabase();
    ExecutorService threads = Executors.newFixedThreadPool(READERS);
    try (RedisServer redis = RedisServer.start();
        var one = new Instance(redis, extras, database, setting);
        var two = new Instance(redis, extras, database, setting)) {
      var done = new AtomicBoolean();
      List<Future<?>> readers = new ArrayList<>();
      for (int i = 0; i < READERS; i++) {
        Instance shop = i % 2 == 0 ? one : two;
        readers.add(threads.submit(() -> read(shop, paths, done)));
      }
      int changes = 0;
      try {
        for (; changes < CHANGES || (!enough.getAsBoolean() && changes < 20 * CHANGES); changes++) {
          (changes % 2 == 0 ? one : two)
              .ok("PUT", "/products/1/price?cents=" + (FIRST_PRICE + changes));
          answered.set(FIRST_PRICE + changes);
          // Lets the caches fill between changes, or there would be nothing to go stale.
          for (String path : paths) {
            check(changes % 2 == 0 ? two : one, path);
          }
        }
      } finally {
        done.set(true);
      }
      for (Future<?> reader : readers) {
        reader.get();
      }
      stats = one.bean(Freshet.class).cacheStats();
      System.out.printf(
          "%s: %d of %d pages were stale, over %d price changes%n",
          cache, stale.sum(), pages.sum(), changes);
    } finally {
      threads.shutdownNow();
    }
  }

  private boolean read(Instance shop, List<String> paths, AtomicBoolean done) throws Exception {
    for (int i = 0; !done.get(); i++) {
      check(shop, paths.get(i % paths.size()));
    }
    return true;
  }

  private void check(Instance shop, String path) throws Exception {
    long least = answered.get();
    Matcher price = PRICE.matcher(shop.ok("GET", path));
    assertThat(price.find()).isTrue();
    pages.increment();
    if (Long.parseLong(price.group(1)) < least) {
      stale.increment();
    }
  }
}
