package dev.freshet.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.internal.store.EmbeddedStore;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import dev.freshet.testkit.StoreContract;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract on a real server, and a check that what the simulator runs on is what ships. */
abstract class RealTimeContract extends StoreContract {
  private static final Duration BRIEF = Duration.ofMillis(1);

  protected abstract String uri();

  /** Deletes a Redis key, as eviction would. */
  protected abstract void evict(String name);

  @Override
  protected Store newStore() {
    return Stores.open(uri(), Stores.newNamespace());
  }

  @Override
  protected void elapse(Duration time) throws InterruptedException {
    Thread.sleep(time.toMillis());
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void answersRandomStepsAsTheEmbeddedStoreDoes(long seed) throws InterruptedException {
    Random random = new Random(seed);
    long[] clock = {0};
    String namespace = Stores.newNamespace();
    List<Key> all = Stores.keys(4);
    try (EmbeddedStore model = new EmbeddedStore(() -> clock[0], 1 << 20);
        Store redis = Stores.open(uri(), namespace)) {
      for (int i = 0; i < 600; i++) {
        List<Key> keys = new ArrayList<>(all);
        Collections.shuffle(keys, random);
        if (random.nextInt(40) == 0) {
          model.evict(keys.get(0));
          evict(namespace + ":" + keys.get(0));
        } else if (random.nextInt(100) == 0) {
          model.evictLog();
          evict(namespace + ":!log");
        }
        // Time passes only after a brief step, whose own answer depends on how fast it ran.
        boolean brief = random.nextInt(20) == 0;
        Duration ttl = brief ? BRIEF : Duration.ofHours(1 + random.nextInt(3));
        Function<Store, Object> step = step(random, keys.subList(0, 1 + random.nextInt(3)), ttl);
        Object expected = step.apply(model);
        Object actual = step.apply(redis);
        if (brief) {
          clock[0] += BRIEF.toNanos();
          elapse(BRIEF.multipliedBy(2));
        } else {
          assertThat(actual).as("answer to step %d", i).isEqualTo(expected);
        }
        assertThat(describe(redis.fetch(all)))
            .as("entries after step %d", i)
            .isEqualTo(describe(model.fetch(all)));
      }
    }
  }

  private static Function<Store, Object> step(Random random, List<Key> keys, Duration ttl) {
    long token = token(random);
    List<Store.Claim> claims = keys.stream().map(k -> new Store.Claim(k, token(random))).toList();
    List<Store.Fill> fills =
        keys.stream()
            .map(k -> new Store.Fill(k, token(random), token(random), payload(random), ttl))
            .toList();
    Log.Tail from = new Log.Tail(token(random), random.nextInt(30), Duration.ZERO, token(random));
    return switch (random.nextInt(18)) {
      case 0, 1, 2 -> store -> describe(store.lease(claims, token, ttl));
      case 3, 4, 5 -> silent(store -> store.fill(fills));
      case 6 -> silent(store -> store.release(keys, token));
      case 7 -> silent(store -> store.extend(keys, token, ttl));
      case 8 -> store -> describe(store.stamp(keys, token, ttl));
      case 9 -> silent(store -> store.mark(keys, token, ttl));
      case 10 -> store -> store.open(keys, token, ttl);
      case 11, 12 -> store -> store.unmark(keys, token);
      case 13, 14 -> store -> store.close(keys, token);
      case 15 -> store -> store.append(keys);
      default -> store -> describe(store.sync(from, token, ttl));
    };
  }

  /** Few, so that they often match, and equal as doubles. */
  private static long token(Random random) {
    return Long.MAX_VALUE - random.nextInt(3);
  }

  private static byte[] payload(Random random) {
    byte[] payload = new byte[random.nextInt(40)];
    random.nextBytes(payload);
    return payload;
  }

  private static Function<Store, Object> silent(Consumer<Store> step) {
    return store -> {
      step.accept(store);
      return "done";
    };
  }

  private static List<Object> describe(List<Entry> entries) {
    return entries.stream()
        .<Object>map(
            entry ->
                entry instanceof Entry.Value value
                    ? List.of(
                        value.token(),
                        Arrays.toString(value.payload()),
                        value.timeLeft().plusMinutes(30).toHours())
                    : entry)
        .toList();
  }

  private static List<Object> describe(Log.Page page) {
    return List.of(page.tail(), page.complete(), Arrays.toString(page.hashes()));
  }
}
