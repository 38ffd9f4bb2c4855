package dev.freshet.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Freshet;
import dev.freshet.servers.ChildJvm;
import dev.freshet.system.App.Wiring;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Readers against writers on two nodes, while Redis is healthy. */
class RaceTest extends SystemTest {
  private static final int HALTED = 42;

  @ParameterizedTest
  @EnumSource
  void aSlowReaderDoesNotStoreTheRowThatAWriteReplaced(Engine engine) throws Exception {
    String database = engine.newDatabase();
    App a = start(node(), database);
    App b = start(node(), database);

    for (long id = 0; id < 20; id++) {
      var slow = new SlowRead(b, id);
      writeEitherWay(a, id, 1, id);
      assertThat(slow.finish()).isZero();

      b.assertCaches(id, 1);
      a.assertCaches(id, 1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReadFromAnOldSnapshotIsNotStored(Engine engine) throws Exception {
    String database = engine.newDatabase();
    App a = start(node(), database);
    App b = start(node(), database);

    try (Connection snapshot = b.database.getConnection()) {
      snapshot.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      snapshot.setAutoCommit(false);
      App.select(snapshot, 0);
      a.write(1, 1);
      assertThat(b.items.get(1L, id -> App.select(snapshot, id)).version()).isZero();
      snapshot.commit();
    }

    a.assertCaches(1, 1);
    b.assertCaches(1, 1);
  }

  @ParameterizedTest
  @EnumSource
  void aWriteOnOneNodeIsReadOnAnotherAtOnce(Engine engine) throws Exception {
    String database = engine.newDatabase();
    App a = start(node(), database);
    App b = start(node(), database);

    for (long version = 1; version <= 100; version++) {
      b.assertCaches(1, version - 1);
      writeEitherWay(a, 1, version, version);
      assertThat(b.version(1)).isEqualTo(version);
    }
  }

  @ParameterizedTest
  @EnumSource
  void sixteenHotKeysUnderLoadAreNeverStale(Engine engine) throws Exception {
    String database = engine.newDatabase();
    List<App> apps = List.of(start(node(), database), start(node(), database));

    var load = new HotKeys(apps, threads);
    App.soon().until(() -> load.writes() >= 300 && apps.stream().allMatch(HotKeys::usedBothTiers));

    assertThat(load.stopAndCountStaleReads()).isZero();
  }

  @Test
  void aWriterHaltedAfterItsCommitLeavesNothingStale() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    App b = start(node(), database);
    ChildJvm a = closeLater(ChildJvm.start(HaltingWriter.class, redis.uri(), database));
    for (long id : HaltingWriter.IDS) {
      b.assertCaches(id, 0);
    }

    a.send("write");
    assertThat(a.awaitExit()).as(a.log()).isEqualTo(HALTED);

    App newcomer = start(node(), database);
    for (long id : HaltingWriter.IDS) {
      assertThat(b.version(id)).isEqualTo(1);
      assertThat(newcomer.version(id)).isEqualTo(1);
    }
    assertThat(b.items.stats().markedMisses()).isPositive();
  }

  private static void writeEitherWay(App app, long id, long version, long round)
      throws SQLException {
    if (round % 2 == 0) {
      app.write(id, version);
    } else {
      app.writeInTransaction(id, version);
    }
  }

  /** Commits when told to, and halts before Freshet can do anything about it. */
  static final class HaltingWriter {
    static final List<Long> IDS = List.of(1L, 2L, 3L, 4L, 5L);

    private HaltingWriter() {}

    public static void main(String[] arguments) throws Exception {
      var app = new App(Freshet.builder().store(arguments[0]), arguments[1], Wiring.WRAPPED);
      System.in.read();
      App.soon().until(() -> app.freshet.stats().storeInUse());
      app.items.writeAll(
          IDS,
          () -> {
            for (long id : IDS) {
              app.update(id, 1);
            }
            Runtime.getRuntime().halt(HALTED);
          });
    }
  }
}
