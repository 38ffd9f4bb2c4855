package dev.freshet.redis;

import dev.freshet.servers.RedisServer;
import org.junit.jupiter.api.AutoClose;

class StandaloneContractTest extends RealTimeContract {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @Override
  protected String uri() {
    return REDIS.uri();
  }

  @Override
  protected void evict(String name) {
    REDIS.command("DEL", name);
  }
}
