package dev.freshet.system;

import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.RedisServer;
import dev.freshet.soak.Info;
import dev.freshet.system.App.Wiring;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a Redis of its own, and closes what the test starts. */
abstract class SystemTest {
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  final RedisServer redis = closeLater(RedisServer.start());
  final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void closeAll() throws Exception {
    threads.shutdownNow();
    for (AutoCloseable resource : started) {
      resource.close();
    }
  }

  /** A node with default options. */
  FreshetBuilder node() {
    return Freshet.builder().store(redis.uri());
  }

  FreshetBuilder nodeBehind(FaultyProxy proxy) {
    return Freshet.builder().store(proxy.route(redis.uri()));
  }

  /** For tests that count loads: a busy machine must not look like an outage. */
  FreshetBuilder patientNode() {
    return node().timeout(Duration.ofSeconds(20));
  }

  App start(FreshetBuilder node, String database) {
    return start(node, database, Wiring.WRAPPED);
  }

  App start(FreshetBuilder node, String database, Wiring wiring) {
    return closeLater(new App(node, database, wiring));
  }

  FaultyProxy proxy() {
    return closeLater(FaultyProxy.to(redis.port()));
  }

  final <T extends AutoCloseable> T closeLater(T resource) {
    started.push(resource);
    return resource;
  }

  long redisInfo(String field) {
    return Info.number(redis, field);
  }
}
