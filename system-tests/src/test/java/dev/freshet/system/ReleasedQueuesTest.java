package dev.freshet.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.behind.Counter;
import dev.freshet.jdbc.CounterColumn;
import dev.freshet.jdbc.RowTable;
import dev.freshet.servers.RedisServer;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/**
 * Queues as the first release left them when it died: a put, a remove, a dead letter, and a counter
 * with an unsettled batch of +7 and later deltas. Never replace the files. When a format changes,
 * add others.
 */
class ReleasedQueuesTest {
  record Note(long id, String text, int stars) {}

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inRedis(boolean batchCommitted) throws Exception {
    try (RedisServer server = RedisServer.start("--appendonly", "yes");
        Jedis redis = new Jedis("127.0.0.1", server.port());
        InputStream commands = resource("queues-1.txt")) {
      new String(commands.readAllBytes(), UTF_8).lines().forEach(line -> send(redis, line));
      assertOpensWhole(Freshet.builder().store(server.uri()), batchCommitted);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inAJournal(boolean batchCommitted, @TempDir Path directory) throws Exception {
    try (InputStream journal = new GZIPInputStream(resource("queues-1.mv.gz"))) {
      Files.copy(journal, directory.resolve("queues.mv"));
    }
    assertOpensWhole(Freshet.builder().journal(directory), batchCommitted);
  }

  private static void assertOpensWhole(FreshetBuilder builder, boolean batchCommitted)
      throws SQLException {
    var database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:" + UUID.randomUUID());
    try (Connection keptOpen = database.getConnection();
        Statement sql = keptOpen.createStatement();
        Freshet node = builder.namespace("shop").build()) {
      sql.execute(
          """
          CREATE TABLE note (id BIGINT PRIMARY KEY, text VARCHAR(20), stars INT);
          INSERT INTO note VALUES (2, 'removed', 0);
          CREATE TABLE views (id BIGINT PRIMARY KEY, total BIGINT);
          CREATE TABLE freshet_batches (queue VARCHAR(700) PRIMARY KEY, batch BIGINT NOT NULL)
          """);
      if (batchCommitted) {
        sql.execute("INSERT INTO views VALUES (1, 7)");
        sql.execute("INSERT INTO freshet_batches VALUES ('shop:views', 2)");
      }
      var table = RowTable.of(database, "note", "id", Long.class, Note.class);
      Cache<Long, Note> notes =
          node.cache("note", Long.class, Note.class).writeBehind(table).build(table::load);
      Counter<Long> views =
          node.counter("views", Long.class, CounterColumn.of(database, "views", "id", "total"));
      notes.flush();
      views.flush();

      assertThat(table.loadAll(Set.of(1L, 2L, 3L)).values()).containsOnly(new Note(1, "café", 5));
      assertThat(notes.backlog().deadLetters(9)).hasSize(1);
      assertThat(notes.get(3L)).isEqualTo(new Note(3, "dead", 1));
      assertThat(List.of(views.get(1L), views.get(2L))).containsExactly(9L, -4L);
      assertThat(views.backlog().stats().waiting()).isZero();
    }
  }

  /** A line is a command's words, with bytes in hexadecimal. */
  private static void send(Jedis redis, String line) {
    String[] words = line.split(" ");
    redis.sendCommand(
        Protocol.Command.valueOf(words[0]),
        Arrays.stream(words).skip(1).map(ReleasedQueuesTest::bytes).toArray(byte[][]::new));
  }

  private static byte[] bytes(String word) {
    return word.startsWith("0x")
        ? HexFormat.of().parseHex(word, 2, word.length())
        : word.getBytes(UTF_8);
  }

  private static InputStream resource(String name) {
    return requireNonNull(ReleasedQueuesTest.class.getResourceAsStream(name), name);
  }
}
