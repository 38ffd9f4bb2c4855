package dev.freshet.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Freshet;
import dev.freshet.redis.RedisStoreProvider;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.spi.Store;
import dev.freshet.system.App.Wiring;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An application keeps running through an outage, and loses no invalidation to it. */
class OutageTest extends SystemTest {
  private static final Set<String> WITHOUT_IO = Set.of("isShared", "epochChanges", "copyFor");

  @ParameterizedTest
  @EnumSource
  void onlyTheFirstCallOfAnOutageTriesRedis(Outage outage) throws Exception {
    FaultyProxy proxy = proxy();
    List<String> steps = new ArrayList<>();
    Store store = recordingThisThread(steps, proxy.route(redis.uri()));
    App app = start(Freshet.builder().store(store), Engine.POSTGRES.newDatabase(), Wiring.PLAIN);
    app.assertCaches(1, 0);
    assertThat(steps).contains("fetch");

    outage.begin(redis, proxy);
    steps.clear();
    assertThat(app.version(2)).isZero();
    // A closed connection is tried once more, and a background sync may have found out already.
    assertThat(steps).hasSizeLessThanOrEqualTo(outage == Outage.DEAD ? 2 : 1);

    steps.clear();
    for (long version = 1; version <= 20; version++) {
      app.write(1, version);
      assertThat(app.version(1)).isEqualTo(version);
      assertThat(app.items.getAll(List.of(2L, 3L))).hasSize(2);
    }
    assertThat(steps).isEmpty();
    assertThat(app.freshet.stats().degradedWrites()).isEqualTo(20);

    outage.end(redis, proxy);
    app.assertCaches(1, 20);
  }

  @Test
  void aNodeStartsWhileRedisIsDownAndJoinsLater() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    redis.kill();

    App a = start(node(), database);
    a.write(1, 1);
    assertThat(a.version(1)).isEqualTo(1);
    assertThat(a.freshet.stats().storeInUse()).isFalse();

    redis.restart();
    a.assertCaches(1, 1);
    start(node(), database).assertCaches(1, 1);
  }

  @ParameterizedTest
  @EnumSource
  void eachChangeOfStateIsLoggedOnce(Outage outage) throws Exception {
    FaultyProxy proxy = proxy();
    App app = start(nodeBehind(proxy), Engine.POSTGRES.newDatabase(), Wiring.PLAIN);
    app.assertCaches(1, 0);
    Supplier<List<String>> log = captureLog();

    outage.begin(redis, proxy);
    for (long version = 1; version <= 20; version++) {
      app.write(1, version);
      assertThat(app.version(1)).isEqualTo(version);
    }
    outage.end(redis, proxy);
    app.assertCaches(1, 20);

    App.soon().until(() -> log.get().size() >= 2);
    assertThat(log.get())
        .satisfiesExactly(
            line -> assertThat(line).contains("WARN", "lost its store"),
            line -> assertThat(line).contains("INFO", "using its store again"));
  }

  @Test
  void owedKeysAreDeliveredOnRecovery() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    FaultyProxy proxy = proxy();
    App a = start(nodeBehind(proxy), database, Wiring.PLAIN);
    App b = start(node(), database, Wiring.PLAIN);
    oweAKey(a, b, proxy);

    proxy.heal();
    App.soon().until(() -> a.freshet.stats().owedKeys() == 0);

    b.assertCaches(1, 1);
    a.assertCaches(1, 1);
  }

  @Test
  void owedKeysAreDeliveredAtClose() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    FaultyProxy proxy = proxy();
    App a = start(nodeBehind(proxy), database, Wiring.PLAIN);
    App b = start(node(), database, Wiring.PLAIN);
    oweAKey(a, b, proxy);

    proxy.heal();
    a.close();

    b.assertCaches(1, 1);
  }

  private static void oweAKey(App writer, App reader, FaultyProxy proxy) throws Exception {
    reader.assertCaches(1, 0);
    proxy.refuse();
    proxy.cut();
    writer.write(1, 1);
    assertThat(writer.freshet.stats().owedKeys()).isPositive();
    // With no outbox, nothing but the writer's own delivery can end this.
    App.soon().until(() -> reader.version(1) == 0);
  }

  private Supplier<List<String>> captureLog() {
    PrintStream original = System.err;
    var captured = new ByteArrayOutputStream();
    closeLater(() -> System.setErr(original));
    System.setErr(new PrintStream(captured, true, UTF_8));
    return () -> captured.toString(UTF_8).lines().filter(l -> l.contains("dev.freshet")).toList();
  }

  /** The real store, noting the steps that the calling thread sends and not the background's. */
  private static Store recordingThisThread(List<String> steps, String uri) {
    Store store = new RedisStoreProvider().open(URI.create(uri), "freshet", Duration.ofMillis(500));
    Thread caller = Thread.currentThread();
    InvocationHandler recorder =
        (self, method, arguments) -> {
          if (Thread.currentThread().equals(caller) && !WITHOUT_IO.contains(method.getName())) {
            steps.add(method.getName());
          }
          try {
            return method.invoke(store, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(), new Class<?>[] {Store.class}, recorder);
  }
}
