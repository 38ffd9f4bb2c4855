package dev.freshet.testkit.races;

import dev.freshet.testkit.races.History.Read;
import dev.freshet.testkit.races.History.Write;
import dev.freshet.testkit.races.Stage.Pace;
import dev.freshet.testkit.schedule.Host;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.schedule.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One run: the racing operations, then later reads that tell how long any damage lasts. */
final class Race {
  /** Longer than the extra wait of writes on a node that has only just started. */
  private static final long WARM_UP = Duration.ofMillis(60).toNanos();

  /** A write whose process dies has ended when its caller finds out, which takes this long. */
  private static final long CRASH_NOTICED_AFTER = Duration.ofMillis(100).toNanos();

  private static final long LONGEST_BACKGROUND_WORK = Duration.ofMinutes(1).toNanos();
  private static final long LONG_AFTER = Duration.ofMinutes(5).toNanos();

  private final Stage stage;
  private final Scheduler scheduler;
  private final Hazard hazard;
  private final Subject subject;
  private final History history;
  private final String key;
  private final Host readersHost;
  private final Subject.Node readers;

  private long nanos;

  Race(Stage stage, Subject subject) {
    this.stage = stage;
    this.scheduler = stage.scheduler;
    this.hazard = stage.hazard;
    this.subject = subject;
    this.history = new History(stage);
    this.key = hazard == Hazard.DERIVED_KEY ? Subject.DERIVED_KEY : Subject.ROW_KEY;
    this.readersHost = scheduler.newHost("node R");
    this.readers = subject.start(readersHost);
  }

  Outcome run() {
    boolean twoWriters = hazard == Hazard.TWO_WRITERS || (hazard == Hazard.EVICTION && either());
    List<Host> hosts =
        twoWriters ? List.of(stage.victim, scheduler.newHost("node B")) : List.of(stage.victim);
    List<Subject.Node> nodes = hosts.stream().map(subject::start).toList();
    scheduler.sleep(WARM_UP);
    if (either()) {
      readers.read(key);
    }

    long start = scheduler.now();
    stage.timeline.start(start, stage.database::describe, subject::describeCache);
    stage.allowFaults(true);
    List<Task> writers = new ArrayList<>();
    for (int i = 0; i < hosts.size(); i++) {
      String name = twoWriters ? "writer " + (i + 1) : "writer";
      writers.add(startWriter(hosts.get(i), name, nodes.get(i), 20 + 10 * i));
    }
    if (!twoWriters && either()) {
      startReader();
    }
    awaitWrites(writers);
    if (!stage.isQuiet() && either()) {
      read(history.tick());
    }
    scheduler.await(stage::isQuiet, LONGEST_BACKGROUND_WORK);
    nanos = scheduler.now() - start;
    read(history.tick());
    stage.allowFaults(false);
    return judge();
  }

  private boolean either() {
    return scheduler.choices().pick(2) == 1;
  }

  private Task startWriter(Host host, String name, Subject.Node node, int value) {
    Runnable writer =
        () -> {
          Write write = history.begin(value);
          boolean acknowledged = attempt(() -> node.write(value));
          stage.database.rollback();
          stage.note(acknowledged ? "write returns" : "write fails");
          history.end(write, acknowledged);
        };
    return stage.start(host, 0, name, Pace.SLOW_ONCE_STARTED, writer);
  }

  private static boolean attempt(Runnable write) {
    try {
      write.run();
      return true;
    } catch (FaultException e) {
      return false;
    }
  }

  private void startReader() {
    Pace pace = hazard == Hazard.SLOW_READER ? Pace.SLOW_ONCE_STARTED : Pace.QUICK;
    Runnable reader =
        hazard == Hazard.OLD_SNAPSHOT
            ? () -> readers.inTransaction(this::readInSnapshot)
            : () -> read(history.tick());
    stage.start(readersHost, 0, "reader", pace, reader);
  }

  /** The read counts as starting with the snapshot. What it leaves for others is what matters. */
  private void readInSnapshot() {
    int began = history.tick();
    stage.database.takeSnapshot();
    scheduler.point();
    read(began);
  }

  private Read read(int began) {
    int value = readers.read(key);
    stage.note("read returns " + value);
    return history.read(value, began);
  }

  private void awaitWrites(List<Task> writers) {
    scheduler.join(writers.toArray(Task[]::new));
    for (Write write : history.unended()) {
      scheduler.sleep(CRASH_NOTICED_AFTER);
      history.end(write, false);
    }
  }

  private Outcome judge() {
    scheduler.await(stage::isQuiet, LONGEST_BACKGROUND_WORK);
    Optional<Write> lost = history.lostWrite();
    if (lost.isPresent()) {
      return outcome(
          Verdict.LOSES_DATA,
          stage.timeline.length(),
          "The write of %d was acknowledged, but the database stays at %s."
              .formatted(lost.get().value, stage.database.describe()));
    }
    scheduler.sleep(stage.stall); // For the replica to catch up, and a cut link to come back.
    Read settled = read(history.tick());
    Optional<Read> dirty = history.firstUncommittedRead();
    if (dirty.isPresent()) {
      return outcome(
          Verdict.SHOWS_UNCOMMITTED_DATA,
          history.exposedAt(dirty.get()),
          "A reader got " + dirty.get().value() + ", which is never committed.");
    }
    if (history.isStale(settled)) {
      scheduler.sleep(Math.max(subject.longestTtl(), LONG_AFTER));
      Read last = read(history.tick());
      return history.isStale(last)
          ? stale(Verdict.STALE_FOREVER, last, "and nothing will expire to replace it")
          : stale(Verdict.STALE_UNTIL_TTL, settled, "and will until an entry expires");
    }
    return history
        .firstStaleRead()
        .map(read -> stale(Verdict.STALE_FOR_A_MOMENT, read, "until the cache recovers by itself"))
        .orElseGet(() -> outcome(Verdict.SAFE, 0, ""));
  }

  private Outcome stale(Verdict verdict, Read read, String howLong) {
    return outcome(
        verdict,
        read.step(),
        "Readers get the old " + read.value() + " after the write, " + howLong + ".");
  }

  private Outcome outcome(Verdict verdict, int length, String conclusion) {
    return new Outcome(verdict, length, nanos, stage.hasFaulted(), conclusion);
  }
}
