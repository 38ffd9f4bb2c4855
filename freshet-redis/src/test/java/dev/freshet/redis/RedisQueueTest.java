package dev.freshet.redis;

import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Queues;
import dev.freshet.spi.Store;
import dev.freshet.testkit.QueueContract;
import org.junit.jupiter.api.AfterAll;

class RedisQueueTest extends QueueContract {
  private static final RedisServer redis = RedisServer.start();
  private static final Store store = RedisStore.builder(redis.uri()).build();

  @AfterAll
  static void stop() {
    store.close();
    redis.close();
  }

  @Override
  protected Queues queues() {
    return (Queues) store;
  }
}
