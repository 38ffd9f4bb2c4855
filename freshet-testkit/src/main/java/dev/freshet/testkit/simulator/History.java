package dev.freshet.testkit.simulator;

import dev.freshet.spi.Key;
import dev.freshet.testkit.schedule.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The record of a run, from which it is judged once it is over. */
final class History {
  /** A point in the run. Many share a time, so the tick orders them. */
  record Moment(long tick, long time) {
    static final Moment NEVER = new Moment(Long.MAX_VALUE, Long.MAX_VALUE / 2);

    boolean isBefore(Moment other) {
      return tick < other.tick;
    }
  }

  /** A stretch of time in which something held up one task, or with no task a whole node. */
  record Span(long from, long until, @Nullable Task task) {
    long overlap(long start, long end) {
      return Math.max(0, Math.min(until, end) - Math.max(from, start));
    }
  }

  /** One state of a row. */
  static final class Version {
    final int row;
    final boolean absent;

    /** Null for the row's first state. */
    final @Nullable Change change;

    /** Its place among the row's committed states, counted from 1, or else 0. */
    int number;

    Version(int row, boolean absent, @Nullable Change change) {
      this.row = row;
      this.absent = absent;
      this.change = change;
    }

    Moment committed() {
      return change == null ? new Moment(0, Long.MIN_VALUE / 2) : change.committed;
    }

    @Override
    public String toString() {
      return "row "
          + row
          + (number == 0 ? " uncommitted" : " v" + number)
          + (absent ? " (absent)" : "");
    }
  }

  /** What a query found, when, and whether on a replica with no fence. */
  record Fact(Version version, Moment queried, boolean unfenced) {
    @Override
    public String toString() {
      return version.toString();
    }
  }

  /** How far the run has got, which decides what limits still apply. */
  enum Phase {
    RUNNING,
    /** Faults have ended, and all recovery has had its time. */
    SETTLED,
    /** A TTL has passed since then. */
    EXPIRED
  }

  /**
   * A read that returned.
   *
   * @param own what its transaction has written
   * @param timelineLength where it stands in the {@link Timeline}
   */
  record Read(
      Member reader,
      Moment start,
      Moment end,
      List<Fact> facts,
      @Nullable Change own,
      Phase phase,
      int timelineLength) {}

  /** An Open or Close that the node saw succeed. */
  record Notice(
      Member sender, Task task, boolean opens, List<Key> keys, Moment sent, Moment answered) {}

  /** The store dropped an entry. */
  record Loss(Key key, Moment at) {}

  /** The node went on using a primary that had been replaced. */
  record Split(Member node, long from, long until) {}

  /** Outbox rows that were committed together. */
  static final class Batch {
    final long id;
    final List<Key> keys;
    final long dueAt;
    final Change change;
    long removedAt = Moment.NEVER.time();

    Batch(long id, List<Key> keys, long dueAt, Change change) {
      this.change = change;
      this.id = id;
      this.keys = new ArrayList<>(keys);
      this.dueAt = dueAt;
    }
  }

  final List<Change> changes = new ArrayList<>();
  final List<Read> reads = new ArrayList<>();
  final List<Notice> notices = new ArrayList<>();
  final List<Loss> losses = new ArrayList<>();
  final List<Split> splits = new ArrayList<>();
  final List<Span> outages = new ArrayList<>();
  final List<Batch> batches = new ArrayList<>();
  Phase phase = Phase.RUNNING;

  private final World world;

  /** What each load saw. A cached value is an index into this, and so can be traced to its load. */
  private final List<List<Fact>> loads = new ArrayList<>();

  private long ticks;

  History(World world) {
    this.world = world;
  }

  Moment now() {
    return new Moment(++ticks, world.scheduler.now());
  }

  int valueOf(List<Fact> facts) {
    // The audit compares values, so loads of the same versions must then give the same one.
    for (int i = 0; world.scenario.has(Feature.AUDIT) && i < loads.size(); i++) {
      if (versions(loads.get(i)).equals(versions(facts))) {
        loads.set(i, facts);
        return i;
      }
    }
    loads.add(facts);
    return loads.size() - 1;
  }

  private static List<Version> versions(List<Fact> facts) {
    return facts.stream().map(Fact::version).toList();
  }

  List<Fact> factsOf(int value) {
    return loads.get(value);
  }

  /** A null cannot be traced, so it is taken for the latest absence that the reader could see. */
  Fact factOf(int row, @Nullable Integer value) {
    if (value != null) {
      Fact fact = factsOf(value).get(0);
      if (fact.version().row != row) {
        throw new AssertionError("A read of row " + row + " returned " + fact);
      }
      return fact;
    }
    world.tally.count(Sight.ABSENT_ROW);
    Change own = changeInProgress();
    List<Version> visible = new ArrayList<>(world.database.versionsOf(row));
    if (own != null) {
      visible.addAll(own.versions);
    }
    Version absence =
        visible.stream()
            .filter(version -> version.row == row && version.absent)
            .reduce((earlier, later) -> later)
            .orElseThrow(
                () ->
                    new AssertionError("Row " + row + " was read as absent, which it never was."));
    return new Fact(absence, now(), false);
  }

  Change beginChange(Member writer, List<Integer> rows, boolean absent, List<Key> keys) {
    var change = new Change(writer, world.scheduler.current(), now(), keys);
    rows.forEach(row -> change.versions.add(new Version(row, absent, change)));
    changes.add(change);
    world.tally.count(Sight.WRITE);
    return change;
  }

  void endChange(Change change) {
    change.ended = now();
    world.tally.count(Sight.WRITE_ENDED);
    world.timeline.note(() -> change.returned ? "write returns" : "write throws");
  }

  /** The write that the calling task must be in: a client's, or else the audit's. */
  Change currentWrite() {
    Change change = changeInProgress();
    return change == null && world.scenario.has(Feature.AUDIT)
        ? world.alarms.repair()
        : Objects.requireNonNull(change);
  }

  /** The calling task's write, if it is in one. */
  @Nullable Change changeInProgress() {
    Task task = world.scheduler.current();
    return changes.stream().filter(change -> change.task == task).findAny().orElse(null);
  }

  void read(Member reader, Moment start, List<Fact> facts) {
    world.timeline.note(() -> "read on " + reader + " returns " + facts);
    world.tally.count(Sight.READ);
    reads.add(
        new Read(reader, start, now(), facts, changeInProgress(), phase, world.timeline.length()));
  }
}
