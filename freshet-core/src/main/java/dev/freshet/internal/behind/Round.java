package dev.freshet.internal.behind;

import static java.util.Objects.requireNonNull;

import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.node.Keepalive;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Session.Outcome;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Batch;
import dev.freshet.spi.WriteQueue.Fate;
import dev.freshet.spi.WriteQueue.Turn;
import dev.freshet.spi.WriteQueue.Verdict;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a batch, writes it, invalidates its entries, and only then lets its items go.
 *
 * <p>A turn keeps flushers out of each other's way, but cannot stop one that was paused. That is
 * left to the database's fence or, where there is none, to holding the items.
 */
final class Round {
  /** A flusher whose database call hangs is relieved after this long. */
  static final long LONGEST_TURN = Duration.ofMinutes(1).toNanos();

  /**
   * Batches of deltas are numbered in random strides, so that two histories of a queue part ways.
   * Longer strides would use up the 53 bits that Lua counts in.
   */
  private static final long STRIDE_MASK = 0xFFFF;

  private record Running(long turn, long since) {}

  private record Taken(long turn, Batch batch) {}

  private final Line line;
  private final Node node;
  private final Sink sink;
  private final Sink.Terms terms;
  private final Judge judge;
  private final Attendance attendance;
  private volatile @Nullable Running running;
  private boolean wrote;

  Round(Line line, Sink sink, Judge judge, Attendance attendance) {
    this.line = line;
    this.node = line.node;
    this.sink = sink;
    this.terms = sink.terms();
    this.judge = judge;
    this.attendance = attendance;
  }

  /** Keeps the turn alive, and learns which other releases are running. */
  void attend() {
    Running now = running;
    long turn =
        now != null && node.clock().now() - now.since() < LONGEST_TURN
            ? now.turn()
            : Store.NO_TOKEN;
    attendance.attend(turn);
  }

  /** Whether the last run brought anything to the database. */
  boolean wrote() {
    return wrote;
  }

  /** Returns whether another run might get further. */
  boolean run() throws Exception {
    // Before the take: a flusher that took its batch later than this one has then shut the fence.
    long previous = sink.lastBatch();
    Taken taken = line.call(queue -> take(queue, previous));
    long id = taken.turn();
    Batch batch = taken.batch();
    if (batch.items().isEmpty()) {
      return false;
    }
    long now = node.clock().now();
    running = new Running(id, now);
    judge.noteBatchBegan(now);
    try {
      attend();
      List<Verdict> verdicts = sink.deliver(batch, previous, attendance, judge);
      settle(id, verdicts);
      wrote = verdicts.stream().anyMatch(verdict -> verdict.fate() == Fate.WRITTEN);
      return judge.limit() < batch.items().size()
          || verdicts.stream().anyMatch(verdict -> verdict.fate() != Fate.RETURNED);
    } catch (Exception | Error e) {
      abandon(id);
      throw e;
    } finally {
      running = null;
    }
  }

  /** Each try has its own id, or one that ran late could swap the batch that this turn settles. */
  private Taken take(WriteQueue queue, long previous) {
    long id = node.environment().token();
    var turn =
        new Turn(
            id,
            Keepalive.LEASE_LIFE,
            judge.limit(),
            terms.exactlyOnce() ? previous + (id & STRIDE_MASK) : previous,
            terms.exactlyOnce(),
            terms.hold(),
            judge.lineFirst());
    return new Taken(id, queue.take(turn));
  }

  private void abandon(long turn) {
    try {
      line.run(queue -> queue.abandon(turn));
    } catch (StoreException e) {
      // The turn runs out by itself.
    }
  }

  private void settle(long turn, List<Verdict> verdicts) {
    List<Key> written =
        verdicts.stream().filter(v -> v.fate() == Fate.WRITTEN).map(Verdict::entry).toList();
    Runnable settle = () -> line.run(queue -> queue.settle(turn, verdicts, false));
    if (written.isEmpty()) {
      settle.run();
    } else if (terms.exactlyOnce()) {
      // No node may add the remaining deltas to a total that lacks these.
      open(written).finish(Outcome.COMMITTED);
      settle.run();
    } else if (!terms.rule().allowsForLag() && line.call(WriteQueue::invalidates)) {
      settleAndInvalidate(turn, verdicts, written);
    } else {
      // Marked meanwhile, so that entries end up as the database has them. And logged first, so
      // that a reader who misses the item can tell whether its snapshot is too old for the row.
      Write write = open(written);
      try {
        settle.run();
      } finally {
        write.finish(Outcome.COMMITTED);
      }
    }
    for (Verdict verdict : verdicts) {
      if (verdict.fate() == Fate.DEAD) {
        node.reporter()
            .report(new Event.DeadLetter(line.name, verdict.entry().text(), verdict.reason()));
      }
    }
  }

  private void settleAndInvalidate(long turn, List<Verdict> verdicts, List<Key> written) {
    Log.Tail log = line.call(queue -> requireNonNull(queue.settle(turn, verdicts, true)));
    line.invalidator.write(Targets.of(written, terms.rule())).finishClosed(log);
  }

  private Write open(List<Key> entries) {
    Write write = line.invalidator.write(Targets.of(entries, terms.rule()));
    try {
      if (write.open()) {
        return write;
      }
    } catch (WriteRefusedException e) {
      // The same outage, on a node that refuses degraded writes.
    }
    throw new StoreException(StoreException.Kind.UNAVAILABLE, "The store is unreachable.", null);
  }
}
