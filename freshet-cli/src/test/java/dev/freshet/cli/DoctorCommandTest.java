package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Freshet;
import dev.freshet.cli.Shell.Run;
import dev.freshet.jdbc.internal.outbox.OutboxTable;
import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.MariaDbServer;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Key;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DoctorCommandTest {
  private static final RedisServer REDIS = RedisServer.start();

  private final Shell shell = new Shell(REDIS.uri());

  @AfterAll
  static void stopRedis() {
    REDIS.close();
  }

  /** The level, the detail and the fix. */
  static String finding(Run run, String check) throws Exception {
    for (JsonNode finding : run.json().get("findings")) {
      if (finding.get("check").asText().equals(check)) {
        return "%s: %s. %s"
            .formatted(
                finding.get("level").asText(),
                finding.get("detail").asText(),
                finding.get("fix").asText(""));
      }
    }
    throw new AssertionError("No finding on " + check + " in " + run.out());
  }

  @ParameterizedTest
  @CsvSource({
    "100mb, allkeys-lru, ok: allkeys-lru",
    "100mb, noeviction,  warning: under noeviction",
    "100mb, allkeys-lfu, warning: allkeys-lfu evicts",
    "0,     allkeys-lru, warning: there is no maxmemory"
  })
  void judgesEviction(String limit, String policy, String verdict) throws Exception {
    REDIS.command("CONFIG", "SET", "maxmemory", limit, "maxmemory-policy", policy);

    assertThat(finding(shell.run("doctor", "--json"), "eviction")).startsWith(verdict);
  }

  @Test
  void aWarningFailsOnlyAStrictRunAndNothingIsLeftBehind() throws Exception {
    Run run = shell.run("doctor");

    assertThat(run.out()).contains("no node has used this namespace", "Fix: Check --namespace");
    assertThat(run.status()).isZero();
    assertThat(shell.run("doctor", "--strict").status()).isEqualTo(1);
    assertThat(REDIS.command("KEYS", shell.namespace + ":*")).doesNotContain(shell.namespace);
  }

  @Test
  void warnsOfARoundTripTooLongForTheWindow() throws Exception {
    try (FaultyProxy proxy = FaultyProxy.to(REDIS.port())) {
      var distant = new Shell(proxy.route(REDIS.uri()));
      distant.node().close();
      proxy.delay(Duration.ofMillis(3));

      assertThat(finding(distant.run("doctor", "--json"), "round trip"))
          .startsWith("warning")
          .contains("syncWindow of 4.00 ms", "If the application is as far");
    }
  }

  @Test
  void findsAMissingPermissionAndAMissingServer() throws Exception {
    REDIS.command("ACL", "SETUSER", "app", "on", ">s3cret", "~*", "+@all", "-set");
    Run limited = new Shell(REDIS.uri().replace("//", "//app:s3cret@")).run("doctor", "--json");
    Run down = new Shell("redis://127.0.0.1:" + Shell.closedPort()).run("doctor", "--json");

    assertThat(finding(limited, "permissions")).startsWith("failure").contains("ACL SETUSER");
    assertThat(finding(down, "connection")).startsWith("failure: Cannot connect");
    assertThat(List.of(limited.status(), down.status())).containsOnly(1);
  }

  @Test
  void aUserWithOnlyANodesPermissionsPassesAndCanWatchHashes() throws Exception {
    String rules =
        "+eval +evalsha +info +time +mget +set +del +getrange +setrange +strlen +pttl +pexpire";
    REDIS.command(("ACL SETUSER least on >s3cret ~shop* " + rules).split(" "));
    var least = new Shell(REDIS.uri().replace("//", "//least:s3cret@"));
    try (Freshet node = least.node()) {
      assertThat(least.run("doctor").status()).isZero();

      Run watch = least.start("watch", "--count", "1").awaitNote("Watching");
      node.writeTags(List.of("category:7"), () -> {});

      assertThat(watch.out()).contains(" hash ");
      assertThat(watch.err()).contains("+client|tracking");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void findsAnOutboxThatIsMissingOrNotDrained(boolean postgres) throws Exception {
    DatabaseServer server = postgres ? PostgresServer.shared() : MariaDbServer.shared();
    String url = server.newDatabase();
    assertThat(outbox(url)).startsWith("failure").contains("CREATE TABLE");

    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      var table = new OutboxTable(Dialect.of(connection), "freshet_outbox", shell.namespace);
      sql.execute(table.ddl());
      table.insert(connection, 1, List.of(new Key("product:1")), Duration.ZERO);
      table.insert(connection, 2, List.of(new Key("product:2")), Duration.ofHours(1));
      sql.execute("UPDATE freshet_outbox SET added_at = added_at - 60000");
      assertThat(outbox(url)).startsWith("failure: invalidations owed: 1, the oldest for 1 min");

      sql.execute("DELETE FROM freshet_outbox WHERE batch = 1");
      assertThat(outbox(url)).startsWith("ok");
    }
  }

  @Test
  void aWrongDatabaseUrlIsNotRepeatedWithItsPassword() throws Exception {
    assertThat(outbox("jdbc:postgres://app:s3cret@127.0.0.1/shop?password=s3cret"))
        .startsWith("failure")
        .doesNotContain("s3cret");
  }

  private String outbox(String url) throws Exception {
    return finding(shell.run("doctor", "--json", "--database", url), "outbox");
  }
}
