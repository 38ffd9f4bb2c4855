package dev.freshet.jdbc;

import static org.awaitility.Awaitility.await;

import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.MariaDbServer;
import dev.freshet.servers.PostgresServer;
import java.util.EnumMap;
import java.util.Map;

/** A primary and its streaming replica, shared by the tests of one JVM. */
record Replication(Engine engine, DatabaseServer primary, DatabaseServer replica) {
  private static final Map<Engine, Replication> SHARED = new EnumMap<>(Engine.class);

  static synchronized Replication of(Engine engine) {
    return SHARED.computeIfAbsent(engine, Replication::start);
  }

  private static Replication start(Engine engine) {
    if (engine == Engine.POSTGRESQL) {
      // A standby can be copied in turn only from a log with full pages.
      PostgresServer primary = PostgresServer.start("full_page_writes=on");
      return new Replication(engine, primary, primary.startReplica());
    }
    MariaDbServer primary = MariaDbServer.start("log-bin=binlog");
    return new Replication(engine, primary, primary.startReplica());
  }

  /** Creates a shop, waits for it to reach the replica, and returns the primary's URL. */
  String newShop() {
    String url = Sql.stock(primary.newDatabase());
    awaitShop(on(replica, url));
    return url;
  }

  static void awaitShop(String url) {
    await().ignoreExceptions().until(() -> Sql.number(url, "SELECT count(*) FROM product") == 3);
  }

  /** The URL of the same database on another server. */
  String on(DatabaseServer server, String url) {
    return url.replace(":" + primary.port() + "/", ":" + server.port() + "/");
  }

  /** Stops the replay, until the result is closed. */
  AutoCloseable pause(String url) {
    String onReplica = on(replica, url);
    if (engine == Engine.MARIADB) {
      Sql.run(onReplica, "STOP SLAVE SQL_THREAD");
      return () -> Sql.run(onReplica, "START SLAVE SQL_THREAD");
    }
    Sql.run(onReplica, "SELECT pg_wal_replay_pause()");
    String paused = "SELECT (pg_get_wal_replay_pause_state() = 'paused')::int";
    await().until(() -> Sql.number(onReplica, paused) == 1);
    return () -> Sql.run(onReplica, "SELECT pg_wal_replay_resume()");
  }
}
