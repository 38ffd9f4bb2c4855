package dev.freshet.redis;

import static dev.freshet.redis.Stores.IMPATIENT;
import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.LONG;
import static dev.freshet.redis.Stores.eventually;
import static dev.freshet.redis.Stores.failure;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.redis.Stores.startLog;
import static dev.freshet.redis.Stores.statistic;
import static dev.freshet.spi.StoreException.Kind.TRANSIENT;
import static dev.freshet.spi.StoreException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.servers.ChildJvm;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PipelineTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final FaultyProxy proxy = FaultyProxy.to(redis.port());
  @AutoClose private final Store store = Stores.open(proxy.route(redis.uri()));
  @AutoClose private final Store impatient = Stores.impatient(redis.uri());

  @Test
  void startsWhileTheServerIsDownAndConnectsWhenItIsBack() {
    redis.kill();
    assertThat(failure(UNAVAILABLE, () -> impatient.fetch(KEY)))
        .hasMessageContaining("Cannot connect to Redis at 127.0.0.1:" + redis.port());
    redis.restart();
    put(impatient, KEY);
  }

  @Test
  void aStepWhoseReplyIsLostIsNotSentAgain() throws Exception {
    startLog(store, 1);
    store.append(KEY);
    proxy.dropReplies();
    Callers caller = new Callers(1, Thread::new, i -> failure(TRANSIENT, () -> store.append(KEY)));
    eventually().until(() -> startLog(impatient, 2).offset() == 2);
    proxy.cut();
    proxy.heal();
    caller.join();
    assertThat(startLog(store, 3).offset()).isEqualTo(2);
  }

  @Test
  void anIdleConnectionThatWasClosedCostsNoStep() {
    Threads threads = new Threads();
    Access alwaysIdle = new Access(true, null, 0, null, LONG, Duration.ZERO);
    Pipelines servers = new Pipelines(alwaysIdle, threads);
    Seeds seeds = new Seeds(RedisUri.parse(redis.uri()).hosts(), servers, threads);
    try (Store idle = new Steps("shop", seeds, servers, threads, () -> null)) {
      startLog(idle, 1);
      assertThat(redis.command("CLIENT", "KILL", "TYPE", "normal")).isNotEqualTo("0");
      assertThat(idle.append(KEY).offset()).isEqualTo(1);
    }
  }

  @Test
  void waitingReadsShareOneCommandAndEachGetsItsOwnAnswer() throws Exception {
    int count = 3 * Pipeline.MAX_UNANSWERED;
    List<Key> keys = Stores.keys(count);
    keys.forEach(key -> store.stamp(List.of(key), key.hash(), LONG));
    redis.command("CONFIG", "RESETSTAT");
    redis.pause();
    Callers callers =
        new Callers(
            count, Thread::new, i -> assertOwnTokens(keys.subList(Math.max(0, i - 3), i + 1)));
    eventually().until(() -> callers.count(Thread.State.WAITING) >= count - 1);
    redis.resume();
    callers.join();
    assertThat(statistic(redis, "cmdstat_mget:calls="))
        .isLessThanOrEqualTo(Pipeline.MAX_UNANSWERED + 1);
  }

  @Test
  void aStepDoesNotWaitForTheAnswerToAnEarlierBatch() throws Exception {
    startLog(store, 1);
    store.append(KEY);
    proxy.dropReplies();
    List<Callers> callers = new ArrayList<>();
    for (long offset = 2; offset <= 4; offset++) {
      long expected = offset;
      Thread.sleep(1); // Batches keep a distance.
      callers.add(new Callers(1, Thread::new, i -> failure(TRANSIENT, () -> store.append(KEY))));
      eventually().until(() -> startLog(impatient, 2).offset() == expected);
    }
    proxy.cut();
    for (Callers caller : callers) {
      caller.join();
    }
  }

  @Test
  void interruptsFailNobodysSteps() throws Exception {
    List<Key> keys = Stores.keys(4);
    keys.forEach(key -> store.stamp(List.of(key), key.hash(), LONG));
    IntConsumer reader =
        i -> {
          for (int read = 0; read < 300; read++) {
            assertOwnTokens(List.of(keys.get(i)));
          }
        };
    Callers callers = new Callers(keys.size(), virtualIfTheJvmHasThem(), reader);
    while (callers.count(Thread.State.TERMINATED) < keys.size()) {
      callers.threads.forEach(Thread::interrupt);
      Thread.onSpinWait();
    }
    callers.join();
  }

  @Test
  void aCallerWhoseStackOverflowsLeavesThePipelineWorking() {
    put(impatient, KEY);
    // A class that first loads with no stack left stays unusable, so fail once beforehand.
    store.fetch(KEY);
    proxy.cut();
    failure(TRANSIENT, () -> store.fetch(KEY));
    assertThatThrownBy(() -> fetchOnTheWayBack(new int[] {400}))
        .isInstanceOf(StackOverflowError.class);
    eventually().ignoreExceptions().until(() -> impatient.fetch(KEY).get(0) instanceof Entry.Value);
  }

  /** Fetches with ever more stack to spare, so that it overflows at one place after another. */
  @SuppressWarnings("InfiniteRecursion") // That is the point.
  private void fetchOnTheWayBack(int[] fetchesLeft) {
    try {
      fetchOnTheWayBack(fetchesLeft);
    } catch (StackOverflowError e) {
      try {
        if (fetchesLeft[0]-- > 0) {
          impatient.fetch(KEY);
        }
      } catch (StoreException lost) {
        // The connection went with an earlier overflow.
      }
      throw e;
    }
  }

  @Test
  void aHungServerFailsTheBatchAndTheQueueTogether() throws Exception {
    try (Store patient = RedisStore.builder(redis.uri()).timeout(Duration.ofSeconds(1)).build()) {
      put(patient, KEY);
      long connections = statistic(redis, "total_connections_received:");
      redis.pause();
      new Callers(8, Thread::new, i -> failure(UNAVAILABLE, () -> patient.fetch(KEY))).join();
      redis.resume();
      // A second wait would have been on a new connection. The only new one asks this question.
      assertThat(statistic(redis, "total_connections_received:")).isEqualTo(connections + 1);
      put(patient, KEY);
    }
  }

  @Test
  void writingToAHungServerTimesOutAndSoDoesConnecting() {
    put(impatient, KEY);
    redis.pause();
    assertThat(failure(UNAVAILABLE, () -> Stores.fill(impatient, KEY, 1, 32 << 20)))
        .hasMessageContaining("made no progress for 400 ms");
    assertThat(failure(UNAVAILABLE, () -> impatient.fetch(KEY)))
        .hasMessageContaining("made no progress for 400 ms");
  }

  @Test
  void aReplyThatKeepsComingMayOutlastTheTimeout() {
    Stores.lease(store, KEY, 1);
    Stores.fill(store, KEY, 1, 4 << 20);
    try (Store slow = Stores.impatient(proxy.route(redis.uri()))) {
      // The proxy passes on at most 64 KiB at a time, so this is over one and a half timeouts.
      proxy.delay(IMPATIENT.dividedBy(40));
      assertThat(slow.fetch(KEY)).hasOnlyElementsOfType(Entry.Value.class);
    }
  }

  @Test
  void aPauseOfTheClientDoesNotCountAgainstTheServer() throws Exception {
    try (ChildJvm child = ChildJvm.start(Fetcher.class, redis.uri())) {
      assertThat(child.receive()).isEqualTo("connected");
      redis.pause();
      assertThat(child.ask("go")).isEqualTo("fetching");
      Thread.sleep(Fetcher.TIMEOUT.toMillis() / 8);
      child.pause();
      Thread.sleep(Fetcher.TIMEOUT.toMillis());
      child.resume();
      redis.resume();
      assertThat(child.receive()).isEqualTo(List.of(Entry.ABSENT).toString());
    }
  }

  @Test
  void outagesAndClosingLeaveNoConnectionOrThread() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Store own = Stores.open(proxy.route(redis.uri()));
    for (int outage = 0; outage < 100; outage++) {
      own.fetch(KEY);
      proxy.cut();
      failure(TRANSIENT, () -> own.fetch(KEY));
    }
    own.fetch(KEY);
    own.close();
    failure(TRANSIENT, () -> own.fetch(KEY));

    eventually().until(() -> statistic(redis, "connected_clients:") == 1);
    eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("freshet-redis"))
                    .allMatch(before::contains));
  }

  private void assertOwnTokens(List<Key> keys) {
    assertThat(store.fetch(keys).stream().map(entry -> ((Entry.Value) entry).token()))
        .isEqualTo(keys.stream().map(Key::hash).toList());
  }

  private static ThreadFactory virtualIfTheJvmHasThem() throws ReflectiveOperationException {
    if (Runtime.version().feature() < 21) {
      return Thread::new;
    }
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }

  private static final class Callers {
    final List<Thread> threads = new ArrayList<>();
    private final List<FutureTask<?>> results = new ArrayList<>();

    Callers(int count, ThreadFactory factory, IntConsumer work) {
      for (int i = 0; i < count; i++) {
        int caller = i;
        results.add(new FutureTask<>(() -> work.accept(caller), null));
        threads.add(factory.newThread(results.get(i)));
      }
      threads.forEach(Thread::start);
    }

    long count(Thread.State state) {
      return threads.stream().filter(thread -> thread.getState() == state).count();
    }

    void join() throws Exception {
      for (FutureTask<?> result : results) {
        result.get();
      }
    }
  }

  static final class Fetcher {
    static final Duration TIMEOUT = Duration.ofMillis(1500);

    private Fetcher() {}

    public static void main(String[] arguments) throws IOException {
      try (Store store = RedisStore.builder(arguments[0]).timeout(TIMEOUT).build()) {
        store.fetch(KEY);
        System.out.println("connected");
        System.in.read();
        System.out.println("fetching");
        System.out.println(store.fetch(KEY));
      }
    }
  }
}
