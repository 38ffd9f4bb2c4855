package dev.freshet.internal.behind;

import dev.freshet.monitor.Event;
import dev.freshet.spi.WriteQueue.Fate;
import dev.freshet.spi.WriteQueue.Item;
import dev.freshet.spi.WriteQueue.Verdict;
import java.time.Duration;
import java.util.List;

/**
 * Tells a bad row from a bad moment. Batches that fail are halved until one row stands alone, and
 * only such a row collects rejections, so an outage makes no dead letters and a bad row holds up no
 * other. Used by one thread at a time.
 */
final class Judge {
  private static final Duration FIRST_DELAY = Duration.ofMillis(250);
  private static final int MOST_DOUBLINGS = 8;
  private static final int LONGEST_REASON = 500;

  private final Line line;
  private int limit;
  private long began;
  private boolean lastWriteWorked;
  private boolean inDoubt;
  private boolean lineFirst;
  private long lineFirstUntil;

  Judge(Line line) {
    this.line = line;
    this.limit = line.options.batchSize();
  }

  /** For the flusher that relieves one whose call hangs. It feels its way, from one row up. */
  static Judge wary(Line line) {
    var judge = new Judge(line);
    judge.limit = 1;
    judge.lineFirst = true;
    return judge;
  }

  void noteBatchBegan(long now) {
    began = now;
  }

  /** How many items the next batch may have. */
  int limit() {
    return limit;
  }

  /**
   * After a doubtful failure, only other rows can show whether the database works. After a slow one
   * they get as much time, or locked rows would take turns and leave them none.
   */
  boolean lineFirst() {
    return lineFirst || line.node.clock().now() < lineFirstUntil;
  }

  /** Whether the last failure may have been the database's own, so that it deserves a rest. */
  boolean takeDoubt() {
    boolean doubted = inDoubt;
    inDoubt = false;
    return doubted;
  }

  List<Verdict> written(List<Item> items) {
    limit = Math.min(2 * limit, line.options.batchSize());
    lastWriteWorked = true;
    inDoubt = false;
    lineFirst = false;
    // For an item that is held: when to write it again.
    return all(items, Fate.WRITTEN, line.options.longestPause().dividedBy(10));
  }

  static List<Verdict> returned(List<Item> items) {
    return all(items, Fate.RETURNED, Duration.ZERO);
  }

  /** What looks like an outage may be one locked row, or a batch too large for the database. */
  void interrupted(int items) {
    limit = items > 1 ? items / 2 : limit;
    lastWriteWorked = false;
    inDoubt = true;
    lineFirst = true;
    lineFirstUntil = line.node.clock().now() + took();
  }

  private long took() {
    return Math.min(line.node.clock().now() - began, Round.LONGEST_TURN);
  }

  /** For a write that failed, and can no longer land. */
  List<Verdict> failed(List<Item> items, Throwable failure) {
    Blame blame = Blame.of(failure);
    if (blame == Blame.OUTAGE) {
      interrupted(items.size());
      line.node.reporter().report(new Event.BackgroundFailure(task(), failure));
      // A row that waited long for a lock leaves the others as much time.
      return items.size() > 1
          ? returned(items)
          : all(items, Fate.POSTPONED, FIRST_DELAY.plusNanos(took()));
    }
    if (items.size() > 1) {
      limit = items.size() / 2;
      return returned(items);
    }
    Item item = items.get(0);
    boolean certain = blame == Blame.ROW;
    // A failure that says nothing counts against the row only if the database just took others.
    boolean counts = certain || lastWriteWorked;
    inDoubt = !certain;
    lineFirst = !certain;
    lastWriteWorked = false;
    if (counts && item.rejections() + 1 >= line.options.attempts()) {
      return List.of(dead(item, failure.toString()));
    }
    line.node.reporter().report(new Event.BackgroundFailure(task(), failure));
    Duration delay = FIRST_DELAY.multipliedBy(1L << Math.min(item.rejections(), MOST_DOUBLINGS));
    return all(items, counts ? Fate.REJECTED : Fate.POSTPONED, delay);
  }

  static Verdict dead(Item item, String reason) {
    String brief = reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
    return new Verdict(item.entry(), Fate.DEAD, FIRST_DELAY, brief);
  }

  String task() {
    return "write the queue of '" + line.name + "' to the database";
  }

  private static List<Verdict> all(List<Item> items, Fate fate, Duration delay) {
    return items.stream().map(item -> new Verdict(item.entry(), fate, delay, "")).toList();
  }
}
