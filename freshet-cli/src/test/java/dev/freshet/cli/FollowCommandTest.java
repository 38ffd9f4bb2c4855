package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.servers.ChildJvm;
import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FollowCommandTest {
  private static final RedisServer REDIS = RedisServer.start();
  private static final PostgresServer POSTGRES = PostgresServer.start("wal_level=logical");

  private record Run(int status, String out, String err) {}

  @AfterAll
  static void stopServers() {
    POSTGRES.close();
    REDIS.close();
  }

  @Test
  void aRawUpdateReachesKeysTagsAndWholeCachesAndTheSlotCanBeRemoved() throws SQLException {
    String url = POSTGRES.newDatabase();
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement();
        Freshet node = Freshet.connect(REDIS.uri())) {
      sql.execute(
          "CREATE TABLE product (id int PRIMARY KEY, shop int); INSERT INTO product VALUES (1, 7)");
      String[] follow =
          arguments(
              url,
              "--map product.id=product --map public.product.shop+id=pair --map product.*=list"
                  + " --tag product.shop=shop:");
      assertThat(run(follow))
          .returns(3, Run::status)
          .satisfies(
              refused ->
                  assertThat(refused.err())
                      .hasLineCount(1)
                      .contains("ALTER TABLE product REPLICA IDENTITY FULL;"));
      sql.execute("ALTER TABLE product REPLICA IDENTITY FULL");

      try (ChildJvm follower = ChildJvm.start(FreshetCommand.class, follow)) {
        assertThat(follower.receive()).startsWith("following: lag ").contains("WAL held");
        var version = new AtomicInteger();
        List<Supplier<Integer>> reads =
            List.of(
                reader(node, "product", 1L, List.of(), version),
                reader(node, "pair", List.of(7, 1), List.of(), version),
                reader(node, "list", "any", List.of(), version),
                reader(node, "tagged", "any", List.of("shop:7"), version));
        assertThat(reads.stream().map(Supplier::get)).containsOnly(0);
        version.set(1);
        assertThat(reads.stream().map(Supplier::get)).containsOnly(0);

        sql.execute("UPDATE product SET shop = 8");

        Awaitility.await()
            .untilAsserted(() -> assertThat(reads.stream().map(Supplier::get)).containsOnly(1));
        assertThat(follower.log()).isEmpty();
      }
    }
    Awaitility.await()
        .untilAsserted(() -> assertThat(run(arguments(url, "--remove")).out()).contains("removed"));
    assertThat(run(arguments(url, "--remove")).status()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "--map product=product, 2, TABLE.COLUMN=CACHE",
    "--tag product.id, 2, TABLE.COLUMN=PREFIX",
    "--json, 2, Say what to follow",
    "--map absent.id=product, 3, no table absent"
  })
  void aMistakeGetsOneLine(String options, int status, String fix) {
    Run run = run(arguments(POSTGRES.url("postgres"), options));

    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).hasLineCount(1).contains(fix).doesNotContain(DatabaseServer.PASSWORD);
  }

  private static Supplier<Integer> reader(
      Freshet node, String name, Object key, List<String> tags, AtomicInteger version) {
    Cache<Object, Integer> cache =
        node.cache(name, Object.class, Integer.class)
            .keyTags(any -> tags)
            .build(any -> version.get());
    return () -> cache.get(key);
  }

  private static String[] arguments(String url, String options) {
    return "follow --redis %s --database %s %s".formatted(REDIS.uri(), url, options).split(" ");
  }

  private static Run run(String[] arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        FreshetCommand.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new Run(status, out.toString(), err.toString());
  }
}
