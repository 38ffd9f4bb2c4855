package dev.freshet.kills;

import dev.freshet.behind.Backlog;
import dev.freshet.servers.ChildJvm;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One run: victims are killed at random moments, the database is cut off for two seconds and Redis
 * is killed and restarted, each once in every ten kills, and then a new node drains the queues.
 */
final class Kills {
  private static final int FAULT_PERIOD = 10;
  private static final long OUTAGE_MILLIS = 2_000;

  /** A trigger notes every version that a row takes. */
  private static final String SCHEMA =
      """
      CREATE TABLE item (id TEXT PRIMARY KEY, version BIGINT NOT NULL);
      CREATE TABLE tally (id TEXT PRIMARY KEY, n BIGINT NOT NULL);
      CREATE TABLE history (step BIGSERIAL, id TEXT, version BIGINT);
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN INSERT INTO history (id, version) VALUES (NEW.id, NEW.version); RETURN NEW; END';
      CREATE TRIGGER noted AFTER INSERT OR UPDATE ON item FOR EACH ROW EXECUTE FUNCTION note()
      """;

  private static final String STEPS_BACK =
      """
      SELECT id, version FROM (
        SELECT id, version, lag(version) OVER (PARTITION BY id ORDER BY step) AS before FROM history
      ) steps WHERE version < before AND id LIKE 'fenced:%'
      """;

  /** The outcome. It passed if there are no faults. */
  record Report(
      int kills,
      int outages,
      int restarts,
      int acknowledged,
      int refused,
      int inDoubt,
      int keys,
      long rowsWritten,
      List<String> faults) {}

  private record Life(int slot, ChildJvm process) {}

  private final Path directory;
  private final @Nullable RedisServer redis;
  private final FaultyProxy proxy;
  private final String url = PostgresServer.shared().newDatabase();
  private final String store;
  private final SplittableRandom random;
  private final Queue<Life> alive = new ArrayDeque<>();
  private int lives;
  private int outages;
  private int restarts;

  private Kills(Path directory, @Nullable RedisServer redis, FaultyProxy proxy, long seed) {
    this.directory = directory;
    this.redis = redis;
    this.proxy = proxy;
    this.store = redis == null ? directory.toString() : redis.uri();
    this.random = new SplittableRandom(seed);
  }

  /** Runs two nodes at a time on Redis, or one on a journal, with an empty directory for files. */
  static Report run(int kills, long seed, boolean onRedis, Path directory) throws Exception {
    try (RedisServer redis =
            onRedis ? RedisServer.start("--appendonly", "yes", "--appendfsync", "always") : null;
        FaultyProxy proxy = FaultyProxy.to(PostgresServer.shared().port())) {
      return new Kills(directory, redis, proxy, seed).run(kills);
    }
  }

  private Report run(int kills) throws Exception {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(SCHEMA);
    }
    try {
      for (int slot = 0; slot < Math.min(kills, redis == null ? 1 : 2); slot++) {
        start(slot);
      }
      for (int kill = 0; kill < kills; kill++) {
        killOne(kill % FAULT_PERIOD, lives < kills);
      }
    } finally {
      alive.forEach(life -> life.process().close());
    }
    return judge(kills, drain());
  }

  private void start(int slot) {
    lives++;
    String[] arguments = {
      store,
      proxy.route(url),
      notesOf(lives).toString(),
      "" + slot,
      "" + lives,
      "" + random.nextLong()
    };
    alive.add(new Life(slot, ChildJvm.start(Victim.class, arguments)));
  }

  private void killOne(int phase, boolean replace) throws InterruptedException {
    Life victim = alive.element();
    boolean outage = phase == 0;
    // A node needs the database to start, so before an outage all must be up.
    (outage ? alive : List.of(victim)).forEach(life -> life.process().ask(""));
    if (outage) {
      proxy.refuse();
      outages++;
      Thread.sleep(OUTAGE_MILLIS);
    } else if (phase == 1 && redis != null) {
      redis.restart();
      restarts++;
      victim.process().ask("");
    }
    Thread.sleep(random.nextInt(400));
    victim.process().kill();
    alive.remove().process().close();
    proxy.heal();
    if (replace) {
      start(victim.slot());
    }
  }

  /** Returns a fault for each dead letter. */
  private List<String> drain() {
    List<String> faults = new ArrayList<>();
    try (Victim node = new Victim(store, url)) {
      node.fenced.flush();
      node.plain.flush();
      node.counts.flush();
      for (Backlog<String> backlog :
          List.of(node.fenced.backlog(), node.plain.backlog(), node.counts.backlog())) {
        backlog.deadLetters(100).forEach(letter -> faults.add(letter.toString()));
      }
    }
    return faults;
  }

  private Report judge(int kills, List<String> faults) throws IOException, SQLException {
    var notes = new Notes();
    for (int life = 1; life <= lives; life++) {
      notes.read(notesOf(life));
      Files.delete(notesOf(life));
    }
    faults.addAll(notes.faultsIn(query("SELECT * FROM item UNION ALL SELECT * FROM tally")));
    query(STEPS_BACK).forEach((key, version) -> faults.add(key + " went back to " + version));
    return new Report(
        kills,
        outages,
        restarts,
        notes.count(Notes.End.ACKNOWLEDGED),
        notes.count(Notes.End.REFUSED),
        notes.count(Notes.End.IN_DOUBT),
        notes.keys(),
        query("SELECT 'all', count(*) FROM history").getOrDefault("all", 0L),
        faults);
  }

  private Map<String, Long> query(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      Map<String, Long> numbers = new HashMap<>();
      while (rows.next()) {
        numbers.put(rows.getString(1), rows.getLong(2));
      }
      return numbers;
    }
  }

  private Path notesOf(int life) {
    return directory.resolve(life + ".notes");
  }
}
