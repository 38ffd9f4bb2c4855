package dev.freshet.testkit.simulator;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.behind.Backlog;
import dev.freshet.behind.Counter;
import dev.freshet.behind.QueueOptions;
import dev.freshet.error.FreshetException;
import dev.freshet.error.WriteInDoubtException;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session;
import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.Host;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.schedule.SimulatedEnvironment;
import dev.freshet.testkit.schedule.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One seeded schedule of real nodes that write through a {@code Writer}. It checks every read, and
 * the database once the faults have stopped and the queue has drained.
 */
final class WriterRun {
  private static final int KEYS = 2;
  private static final int OPERATIONS = 6;
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(6);

  enum Kind {
    THROUGH,
    BEHIND,
    BEHIND_FENCED,
    COUNTER
  }

  /** What a run came to. */
  record Result(Optional<String> violation, int reads, int inDoubt, int shutFences) {}

  private final Scheduler scheduler;
  private final Choices choices;
  private final Kind kind;
  private final WriterHistory history = new WriterHistory();
  private final boolean inOneStep;
  private final WriterServers servers;
  private final WriterDatabase database;
  private int inDoubt;

  private WriterRun(Scheduler scheduler, Kind kind) {
    this.scheduler = scheduler;
    this.choices = scheduler.choices();
    this.kind = kind;
    this.inOneStep = choices.pick(2) == 0;
    this.servers = new WriterServers(scheduler, inOneStep);
    this.database = new WriterDatabase(scheduler, servers, history);
  }

  static Result of(Kind kind, long seed) {
    return Scheduler.run(Choices.seeded(seed), scheduler -> new WriterRun(scheduler, kind).run());
  }

  private Result run() {
    List<App> apps = List.of(new App("A", 1.009), new App("B", 0.991));
    scheduler.allowPauses(Duration.ofMillis(1), Duration.ofMillis(8), Duration.ofMillis(40));
    // A write that loses both its mark and its Close is a stated limit of the promise.
    boolean marksMatter = kind == Kind.THROUGH || (!inOneStep && kind != Kind.COUNTER);
    boolean stepsFail = kind != Kind.THROUGH && choices.pick(2) == 0;
    servers.faultOdds = stepsFail ? 0.02 : 0;
    database.faultOdds = kind == Kind.THROUGH ? 0 : 0.2;

    List<Task> tasks = new ArrayList<>();
    for (int client = 0; client < 4; client++) {
      App app = apps.get(client % 2);
      tasks.add(app.host.start("client " + client, app::work));
    }
    tasks.add(scheduler.start("faults", () -> disturb(apps, !(marksMatter && stepsFail))));
    scheduler.join(tasks.toArray(Task[]::new));

    servers.faultOdds = 0;
    database.faultOdds = 0;
    scheduler.preempting(false);
    checkTheEnd();
    return new Result(history.violation(), history.reads, inDoubt, database.shutFences);
  }

  private void disturb(List<App> apps, boolean mayEvict) {
    for (int i = 0; i < 4; i++) {
      scheduler.sleep(servers.millis(1, 5, 30, 300));
      int fault = choices.pick(8);
      if (fault == 0 && kind != Kind.THROUGH) {
        apps.get(0).host.kill();
      } else if (fault == 1) {
        choices.pick(apps).host.pause(servers.millis(20, 600, 2_500));
      } else if (fault == 2 && mayEvict) {
        servers.store.flush();
      } else if (mayEvict) {
        servers.store.evict(new Key("c:" + choices.pick(KEYS)));
      }
    }
  }

  private void checkTheEnd() {
    scheduler.sleep(servers.millis(3_000));
    var last = new App("C", 1);
    for (int key = 0; key < KEYS; key++) {
      last.check("the last node", key, history.now());
    }
    if (kind != Kind.THROUGH) {
      Backlog<Integer> backlog =
          kind == Kind.COUNTER ? last.counter.backlog() : last.cache.backlog();
      do {
        backlog.deadLetters(KEYS).forEach(backlog::replay);
        scheduler.sleep(servers.millis(1_000));
      } while (!backlog.stats().equals(new Backlog.Stats(0, 0, 0, 0, Duration.ZERO))
          && scheduler.now() < Duration.ofMinutes(2).toNanos());
      if (scheduler.now() >= Duration.ofMinutes(2).toNanos()) {
        history.fail("the queue does not drain: %s", backlog.stats());
      }
    }
    for (int key = 0; key < KEYS; key++) {
      long stored = database.read("", key).count();
      judge("the database", key, history.now(), stored);
      if (last.get(key) != stored) {
        history.fail("the cache and the database differ on key %d", key);
      }
    }
  }

  private void judge(String who, int key, long start, long found) {
    if (kind == Kind.COUNTER) {
      history.checkCount(who, key, start, found);
    } else {
      history.checkValue(who, key, start, Math.toIntExact(found));
    }
  }

  private final class App {
    final Host host;
    final Freshet freshet;
    final Cache<Integer, Integer> cache;
    final Counter<Integer> counter;

    App(String name, double clockRate) {
      host = scheduler.newHost(name);
      freshet =
          Freshet.builder()
              .environment(new SimulatedEnvironment(host, clockRate, 0.01))
              .store(servers.connect())
              .build();
      var options =
          new QueueOptions().batchSize(1 + choices.pick(2)).attempts(2).longestPause(LONGEST_PAUSE);
      counter =
          kind == Kind.COUNTER ? freshet.counter("c", Integer.class, database, options) : null;
      CacheBuilder<Integer, Integer> builder = freshet.cache("c", Integer.class, Integer.class);
      cache =
          switch (kind) {
            case THROUGH -> builder.writeThrough(database.new Plain()).build(database::load);
            case BEHIND -> builder.writeBehind(database.new Plain(), options).build(database::load);
            case BEHIND_FENCED ->
                builder.writeBehind(database.new Guarded(), options).build(database::load);
            case COUNTER -> null;
          };
    }

    void work() {
      for (int i = 0; i < OPERATIONS; i++) {
        scheduler.sleep(
            kind == Kind.THROUGH ? servers.millis(0, 5) : servers.millis(0, 5, 60, 800));
        int key = choices.pick(KEYS);
        try {
          switch (choices.pick(5)) {
            case 0, 1 -> write(key);
            case 2 -> readInSnapshot(key);
            default -> check(host.name(), key, history.now());
          }
        } catch (FreshetException e) {
          // A read may fail while the queue is unreachable. It may not be wrong.
        }
      }
    }

    private void write(int key) {
      WriterHistory.Attempt attempt = history.begin(key);
      try {
        if (kind == Kind.COUNTER) {
          counter.add(key, 1L << attempt.number);
        } else {
          cache.put(key, attempt.number);
        }
        attempt.ended(true, false);
      } catch (FreshetException e) {
        attempt.ended(false, !(e instanceof WriteInDoubtException));
        inDoubt += e instanceof WriteInDoubtException ? 1 : 0;
      }
    }

    private void readInSnapshot(int key) {
      Session session = freshet.database().openSession();
      session.inTransaction(true);
      long start = history.now();
      session.beforeStatement();
      database.beginSnapshot();
      try {
        scheduler.sleep(servers.millis(1, 30, 1_500));
        check(host.name() + " in a snapshot", key, start);
      } finally {
        database.endSnapshot();
        session.close();
      }
    }

    void check(String who, int key, long start) {
      judge(who, key, start, get(key));
    }

    long get(int key) {
      return kind == Kind.COUNTER ? counter.get(key) : cache.get(key);
    }
  }
}
