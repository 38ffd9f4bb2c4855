package dev.freshet.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.FaultyProxy;
import dev.freshet.system.App.Wiring;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The promise on two nodes, while Redis or the way to it fails. */
class StoreFaultTest extends SystemTest {
  private static final String BALLAST =
      "for i = 1, 100 do redis.call('SET', ARGV[1] .. i, string.rep('x', 500), 'EX', 3600) end";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReaderWhoseConnectionsAreCutNeverServesTheOldValue(boolean silently) throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    FaultyProxy proxy = proxy();
    App a = start(node(), database);
    App b = start(nodeBehind(proxy), database);
    b.assertCaches(1, 0);
    b.assertCaches(2, 0);

    if (silently) {
      proxy.drop();
    } else {
      proxy.refuse();
      proxy.cut();
    }
    a.write(1, 1);
    a.write(2, 1);
    assertThat(b.version(1)).isEqualTo(1);
    assertThat(b.freshet.stats().storeInUse()).isFalse();

    proxy.heal();
    b.assertCaches(1, 1);
    b.assertCaches(2, 1);
  }

  @ParameterizedTest
  @EnumSource
  void aWriterThatIsCutOffReachesTheOthersThroughTheOutbox(Engine engine) throws Exception {
    String database = engine.newDatabase();
    FaultyProxy proxy = proxy();
    App a = start(nodeBehind(proxy), database);
    App b = start(node(), database);
    b.assertCaches(1, 0);
    b.assertCaches(2, 0);

    proxy.drop();
    a.write(1, 1);
    b.assertCaches(1, 1);
    a.writeInTransaction(2, 1);
    b.assertCaches(2, 1);

    assertThat(a.freshet.stats().degradedWrites()).isGreaterThanOrEqualTo(2);
  }

  @Test
  void aRestartFromAnOldSnapshotBringsNoOldValueBack() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    App a = start(patientNode(), database, Wiring.PLAIN);
    App b = start(node(), database);
    for (long id = 0; id < 20; id++) {
      b.assertCaches(id, 0);
    }
    redis.command("SAVE");
    for (long id = 0; id < 20; id++) {
      a.write(id, 1);
    }
    // Otherwise it would deliver its recent writes again, and hide what the snapshot holds.
    a.close();

    redis.restart();
    assertThat(Long.parseLong(redis.command("DBSIZE"))).isGreaterThanOrEqualTo(20);

    App newcomer = start(node(), database);
    for (long id = 0; id < 20; id++) {
      (id % 2 == 0 ? newcomer : b).assertCaches(id, 1);
      (id % 2 == 0 ? b : newcomer).assertCaches(id, 1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void writesWhileRedisIsDownAreReadEverywhereThenAndAfterwards(Engine engine) throws Exception {
    String database = engine.newDatabase();
    App a = start(node(), database);
    App b = start(node(), database);
    for (long id = 1; id <= 2; id++) {
      a.assertCaches(id, 0);
      b.assertCaches(id, 0);
    }
    redis.command("SAVE");

    redis.kill();
    a.write(1, 1);
    assertThat(b.version(1)).isEqualTo(1);
    b.writeInTransaction(2, 1);
    assertThat(a.version(2)).isEqualTo(1);

    redis.restart();
    for (long id = 1; id <= 2; id++) {
      a.assertCaches(id, 1);
      b.assertCaches(id, 1);
    }
  }

  @Test
  void aFlushThatLosesTheRecordOfAWriteEmptiesTheNearTiers() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    App a = start(node(), database);
    App b = start(node(), database);

    for (long version = 1; version <= 5; version++) {
      b.assertCaches(1, version - 1);
      a.write(1, version);
      redis.command("FLUSHALL");
      b.assertCaches(1, version);
    }
  }

  @Test
  void aWriteWhoseMarkIsFlushedDropsWhatWasCachedMeanwhile() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    App a = start(patientNode(), database);
    App b = start(node(), database);

    a.items.write(
        1L,
        () -> {
          redis.command("FLUSHALL");
          b.assertCaches(1, 0);
          a.update(1, 1);
        });

    b.assertCaches(1, 1);
    a.assertCaches(1, 1);
  }

  @Test
  void aSlowReaderWhoseLeaseIsFlushedStoresNothing() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    App a = start(node(), database);
    App b = start(node(), database);

    var slow = new SlowRead(b, 1);
    a.write(1, 1);
    redis.command("FLUSHALL");
    assertThat(slow.finish()).isZero();

    a.assertCaches(1, 1);
    b.assertCaches(1, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"allkeys-lru", "allkeys-random", "volatile-ttl"})
  void nothingIsStaleWhileRedisEvicts(String policy) throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    List<App> apps = List.of(start(node(), database), start(node(), database));
    redis.command("CONFIG", "SET", "maxmemory-policy", policy);
    redis.command("CONFIG", "SET", "maxmemory", Long.toString(redisInfo("used_memory") + 400_000));

    var load = new HotKeys(apps, threads);
    App.soon()
        .until(
            () -> {
              redis.command("EVAL", BALLAST, "0", "ballast:" + System.nanoTime() + ":");
              return redisInfo("evicted_keys") >= 5_000
                  && load.writes() >= 100
                  && apps.stream().allMatch(HotKeys::usedBothTiers);
            });

    assertThat(load.stopAndCountStaleReads()).isZero();
  }

  @Test
  void aFullRedisThatMayNotEvictStillTakesInvalidations() throws SQLException {
    String database = Engine.POSTGRES.newDatabase();
    App a = start(node(), database, Wiring.PLAIN);
    App b = start(node(), database, Wiring.PLAIN);
    b.assertCaches(1, 0);

    redis.command("CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", "1");
    a.write(1, 1);
    assertThat(b.version(1)).isEqualTo(1);
    assertThat(a.version(1)).isEqualTo(1);

    redis.command("CONFIG", "SET", "maxmemory", "0");
    b.assertCaches(1, 1);
  }
}
