package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.failure;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.redis.Stores.startLog;
import static dev.freshet.spi.StoreException.Kind.MISCONFIGURED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Freshet;
import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.util.List;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AccessTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start("--requirepass", "p@ss/ü");

  @Test
  void logsInWithAnEncodedPassword() {
    try (Store store = Stores.open(REDIS.uri().replace("redis://", "valkey://:p%40ss%2F%C3%BC@"))) {
      put(store, KEY);
    }
  }

  @ParameterizedTest
  @CsvSource({"'', NOAUTH", ":s3cret@, WRONGPASS", "nobody:s3cret@, WRONGPASS"})
  void aWrongLoginIsAMisconfiguration(String login, String answer) {
    assertRefused(REDIS.uri().replace("://", "://" + login), answer, "Check the user and password");
  }

  @Test
  void aNodeWithAWrongPasswordDoesNotStart() {
    assertThatThrownBy(() -> Freshet.connect(REDIS.uri().replace("://", "://:s3cret@")))
        .hasMessageContaining("WRONGPASS")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aPasswordThatTheServerRepeatsIsLeftOut() {
    try (RedisServer redis = RedisServer.start("--rename-command", "AUTH", "LOGIN")) {
      assertRefused(redis.uri().replace("://", "://:s3cret@"), "unknown command 'AUTH'");
    }
  }

  @Test
  void aUriThatDoesNotFitTheServerIsAMisconfiguration() {
    try (RedisServer redis = RedisServer.start();
        RedisServer sentinel = RedisServer.start("--sentinel")) {
      assertRefused(redis.uri().replace("://", "://:s3cret@"), "without any password configured");
      assertRefused(redis.uri() + "/99", "DB index is out of range");
      assertRefused(redis.uri() + ",localhost:" + redis.port(), "is not in a Cluster");
      assertRefused(sentinel.uri(), "is a Sentinel");
      assertRefused(sentinel.uri().replace("redis", "redis-sentinel") + "/x", "No such master");
    }
  }

  static List<String> documentedRules() {
    return Permissions.documented("Every data server", "With a database number");
  }

  @Test
  void theDocumentedRulesAreEnough() {
    Permissions.grant(REDIS, documentedRules());
    useEveryCommand();
  }

  @ParameterizedTest
  @MethodSource("documentedRules")
  void eachDocumentedRuleIsNeeded(String missing) {
    Permissions.grant(REDIS, documentedRules().stream().filter(r -> !r.equals(missing)).toList());
    assertThat(failure(MISCONFIGURED, AccessTest::useEveryCommand))
        .hasMessageContaining("docs/redis.md");
  }

  private static void useEveryCommand() {
    REDIS.command("SCRIPT", "FLUSH");
    try (Store store = Stores.open(Permissions.asUser(REDIS.uri()) + "/1", Stores.newNamespace())) {
      put(store, KEY);
      startLog(store, 1);
      REDIS.command(
          "EVAL",
          "redis.call('SELECT', 1)"
              + " for _, log in ipairs(redis.call('KEYS', '*!log')) do"
              + " redis.call('EXPIRE', log, 600) end",
          "0");
      store.close(KEY, 2);
    }
  }

  private static void assertRefused(String uri, String... explanation) {
    try (Store store = Stores.open(uri)) {
      StoreException failure = failure(MISCONFIGURED, () -> store.fetch(KEY));
      assertThat(failure).hasMessageContainingAll(explanation);
      assertThat(Throwables.getStackTrace(failure)).doesNotContain("s3cret");
    }
  }
}
