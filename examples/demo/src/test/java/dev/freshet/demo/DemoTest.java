package dev.freshet.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.MariaDbServer;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DemoTest {
  private record Run(int status, String out, String err) {}

  @Test
  void showsTheRaceWithNoServers() throws Exception {
    assertShowsTheRace(demo());
  }

  static Stream<String> databases() {
    return Stream.of(PostgresServer.shared().newDatabase(), MariaDbServer.shared().newDatabase());
  }

  @ParameterizedTest(name = "database {index}")
  @MethodSource("databases")
  void leavesRealServersAsItFoundThem(String url) throws Exception {
    try (RedisServer redis = RedisServer.start();
        Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      redis.command("SET", "freshet:product:1", "theirs");
      statement.execute("CREATE TABLE product (id INT)");

      assertShowsTheRace(demo("--redis", redis.uri(), "--database", url));

      assertThat(redis.command("DBSIZE")).isEqualTo("1");
      assertThat(redis.command("GET", "freshet:product:1")).isEqualTo("theirs");
      List<String> tables = new ArrayList<>();
      ResultSet rows =
          connection
              .getMetaData()
              .getTables(connection.getCatalog(), null, "%", new String[] {"TABLE"});
      while (rows.next()) {
        tables.add(rows.getString("TABLE_NAME"));
      }
      assertThat(tables).containsExactly("product");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hunter2, Argument 1 is not an option",
    "--redis, --redis needs a value",
    "--redis a --redis b, --redis is given twice",
    "--redis hunter2, --redis needs redis://",
    "--redis redis://:hunter2^@host, --redis needs redis://",
    "--database hunter2, --database needs a JDBC URL",
    "--database jdbc:mariadb://user:hunter2@host/shop, --database needs a JDBC URL"
  })
  void namesABadArgumentWithoutRepeatingIt(String line, String message) throws Exception {
    assertStops(demo(line.split(" ")), message);
  }

  @Test
  void namesAServerThatRefusesOrIsDown() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      String address = "127.0.0.1:" + redis.port();
      assertStops(demo("--redis", "redis://nobody:hunter2@" + address), "refused the login");

      redis.kill();

      assertStops(demo("--redis", "redis://:hunter2@" + address), "cannot be reached");
      assertStops(
          demo("--database", "jdbc:postgresql://" + address + "/shop?password=hunter2"),
          "Cannot connect to the database");
    }
  }

  private static void assertShowsTheRace(Run run) {
    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .containsSubsequence(
            "kettle at $30, from the database: right",
            "kettle at $30, from the cache: right",
            "kettle at $25, from the database: right",
            "teapot at $30, from the cache: STALE, the database has $25",
            "mug at $25, from the database: right",
            "mug at $25, from the cache: right");
    assertThat(run.status()).isZero();
  }

  private static void assertStops(Run run, String message) {
    assertThat(run.err()).contains(message).hasLineCount(1).doesNotContain("hunter2");
    assertThat(run.status()).isEqualTo(2);
  }

  private static Run demo(String... arguments) throws InterruptedException {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Demo.run(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), arguments);
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
