package dev.freshet.redis;

import dev.freshet.servers.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class StandaloneContractTest extends RealTimeContract {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @BeforeAll
  static void allowOnlyWhatTheManualLists() {
    Permissions.grant(REDIS, Permissions.documented("Every data server"));
  }

  @Override
  protected String uri() {
    return Permissions.asUser(REDIS.uri());
  }

  @Override
  protected void evict(String name) {
    REDIS.command("DEL", name);
  }
}
