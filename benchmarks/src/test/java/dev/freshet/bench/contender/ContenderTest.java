package dev.freshet.bench.contender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.MemoryDatabase;
import dev.freshet.bench.data.Row;
import dev.freshet.servers.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ContenderTest {
  /** A contender that was set up wrongly would look slower, or more stale, than it is. */
  @ParameterizedTest
  @EnumSource(
      names = ".*CAFFEINE|DIRECT|UNCACHED|.*_(BEHIND.*|THROUGH|COUNTER)",
      mode = EnumSource.Mode.MATCH_NONE)
  void nodesShareEntriesAndHearOfEachOthersWrites(Contender contender) {
    Database database = new MemoryDatabase(10);
    try (RedisServer redis = RedisServer.start();
        Node a = contender.open(new Setup(redis.uri(), database, 10, 1));
        Node b = contender.open(new Setup(redis.uri(), database, 10, 1))) {
      a.read(7L);
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> !redis.command("KEYS", "*product*").isEmpty());
      assertThat(b.read(7L)).isEqualTo(Row.of(7, 0));
      assertThat(database.loads()).isOne();

      // Written again each time, since a contender can lose one invalidation to a race.
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> a.write(7L) > 0 && b.read(7L).version() > 0);
    }
  }

  @ParameterizedTest
  @EnumSource(names = "DIRECT|.*_(BEHIND|THROUGH)", mode = EnumSource.Mode.MATCH_ALL)
  void putsReachTheDatabase(Contender contender) {
    Database database = new MemoryDatabase(10);
    try (RedisServer redis = RedisServer.start("--appendonly", "yes");
        Node node = contender.open(new Setup(redis.uri(), database, 0, 1))) {
      long version = node.write(7L);

      assertThat(node.read(7L).version()).isEqualTo(version).isPositive();
      await().until(() -> database.load(7).version() == version);
    }
  }

  @Test
  void aRowIsAbout250Bytes() {
    assertThat(new RowJson(Shape.PLAIN).encode(Row.of(12_345, 100))).hasSizeBetween(245, 255);
  }
}
