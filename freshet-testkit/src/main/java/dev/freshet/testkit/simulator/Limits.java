package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.internal.node.Keepalive;
import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Key;
import dev.freshet.testkit.simulator.History.Fact;
import dev.freshet.testkit.simulator.History.Moment;
import dev.freshet.testkit.simulator.History.Notice;
import dev.freshet.testkit.simulator.History.Read;
import dev.freshet.testkit.simulator.History.Span;
import dev.freshet.testkit.simulator.History.Split;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether one read that missed one write falls within a limit of the promise. */
final class Limits {
  /** The longest that a node may serve from its near tier after a write is in the log. */
  static final long LONGEST_WINDOW = millis(52);

  private static final long HALF_A_MARK = Keepalive.MARK_LIFE.toNanos() / 2;
  private static final long OUTBOX_BOUND = millis(1_270);
  private static final long LATE_KEYS_DELAY = millis(2_000);
  private static final long POLL_ALLOWANCE = millis(250);
  private static final long NOTICED_PAUSE = millis(410);

  private final History history;
  private final Scenario scenario;
  private final Change change;
  private final Read read;
  private final Fact fact;

  /** The read's start, less the staleness that its cache allows. */
  private final long start;

  Limits(World world, Change missed, Read read, Fact fact, long start) {
    this.history = world.history;
    this.scenario = world.scenario;
    this.change = missed;
    this.read = read;
    this.fact = fact;
    this.start = start;
  }

  /** Null if nothing excuses the read. */
  @Nullable Limit find() {
    Limit limit = ofTwoPrimaries();
    if (limit != null) {
      return limit;
    }
    if (fact.unfenced() && change.committed.isBefore(fact.queried())) {
      return ofLaggingSource();
    }
    boolean healthy = change.ended.isBefore(read.start()) && !change.degraded && !change.late;
    return healthy || wasMarked() || wasDelivered(change.committed.time()) ? null : ofUndelivered();
  }

  /** The store has not heard of the commit, and no mark stood in for that. */
  private @Nullable Limit ofUndelivered() {
    boolean outbox = scenario.has(Feature.OUTBOX);
    if (outbox && change.returned && !change.rowsRefused) {
      return hadSlowPoll() ? Limit.SLOW_POLL : null;
    }
    boolean opened = lastOpenBefore(change.commitSent) != null;
    boolean hasRows =
        change.lateKeys ? !change.rowsRefused : !opened || scenario.has(Feature.ROW_PER_WRITE);
    if (outbox && change.watched && hasRows) {
      long due = change.committed.time() + (change.lateKeys ? LATE_KEYS_DELAY : 0);
      if (start < due + OUTBOX_BOUND) {
        return Limit.ROWS_ON_THEIR_WAY;
      }
      return hadSlowPoll() ? Limit.SLOW_POLL : null;
    }
    if (change.writer.died.isBefore(read.end())) {
      return Limit.DEAD_WRITER_WITHOUT_MARK;
    }
    if (change.late) {
      boolean veryLate = change.committed.time() - change.commitSent.time() > HALF_A_MARK;
      return veryLate ? Limit.VERY_LATE_COMMIT : Limit.LATE_COMMIT;
    }
    return read.reader() == change.writer || sharedAnOutage() ? null : Limit.CUT_OFF_WRITER;
  }

  /** Whether the commit came soon after an Open, whose marks were there when the row was read. */
  private boolean wasMarked() {
    Notice open = lastOpenBefore(change.committed);
    // A tag that is known only after the load needs its mark until then.
    boolean lateTags = scenario.has(Feature.VALUE_TAGS) || scenario.has(Feature.LOADER_TAGS);
    return open != null
        && change.committed.time() - open.sent().time() <= HALF_A_MARK
        && !lostAny(change.keys, open.sent(), lateTags ? read.end() : fact.queried());
  }

  private @Nullable Notice lastOpenBefore(Moment moment) {
    return history.notices.stream()
        .filter(
            notice ->
                notice.opens()
                    && notice.task() == change.task
                    && notice.answered().isBefore(moment))
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  private boolean lostAny(List<Key> keys, Moment from, Moment until) {
    return history.losses.stream()
        .filter(loss -> from.isBefore(loss.at()) && loss.at().isBefore(until))
        .anyMatch(loss -> keys.stream().anyMatch(key -> key.hash() == loss.key().hash()));
  }

  /**
   * Whether anyone invalidated the keys after the commit and that time, a window before the read.
   */
  private boolean wasDelivered(long notBefore) {
    Set<Key> delivered = new HashSet<>();
    for (Notice notice : history.notices) {
      if (change.committed.isBefore(notice.sent())
          && notice.sent().time() >= notBefore
          && notice.answered().time() + LONGEST_WINDOW <= start
          && !mayAwaitItsSync(notice)
          && history.splits.stream().noneMatch(split -> wentAstray(notice, split))) {
        delivered.addAll(notice.keys());
      }
    }
    return delivered.containsAll(change.keys);
  }

  /**
   * A store that is not shared has no window: a delivery ends with a sync, which may be held up.
   */
  private boolean mayAwaitItsSync(Notice notice) {
    return scenario.has(Feature.EMBEDDED)
        && notice.sender().troubles.stream()
            .anyMatch(
                span ->
                    span.task() == notice.task() && span.from() <= start && start <= span.until());
  }

  /** Whether the reader's polls lost more time than writers allow, while rows were waiting. */
  private boolean hadSlowPoll() {
    if (rejoinedAfterRows()) {
      return false;
    }
    long since =
        history.batches.stream()
            .filter(batch -> batch.removedAt >= change.committed.time())
            .mapToLong(batch -> batch.dueAt)
            .min()
            .orElse(start);
    Member reader = read.reader();
    Stream<Span> ofPolls =
        reader.troubles.stream().filter(span -> reader.pollers.contains(span.task()));
    Stream<Span> unnoticed =
        reader.pauses.stream().filter(pause -> pause.until() - pause.from() < NOTICED_PAUSE);
    return Stream.concat(ofPolls, unnoticed).mapToLong(span -> span.overlap(since, start)).sum()
        > POLL_ALLOWANCE;
  }

  /** A node that rejoins drains the outbox first, however slow its polls are. */
  private boolean rejoinedAfterRows() {
    long rowsAdded =
        history.batches.stream()
            .filter(batch -> batch.change == change)
            .mapToLong(batch -> batch.dueAt)
            .max()
            .orElse(Long.MAX_VALUE);
    long rowsCommitted = Math.max(rowsAdded, change.committed.time());
    return read.reader().cuts.stream()
        .anyMatch(cut -> cut.until() > rowsCommitted && readerWasOutDuring(cut));
  }

  private boolean readerWasOutDuring(Span span) {
    return read.reader().storeLost.stream()
        .anyMatch(
            lost ->
                lost.time() > span.from()
                    && lost.time() < span.until()
                    && lost.isBefore(read.start()));
  }

  /** A node that rejoins gives a writer that was hit by the same outage alone time to deliver. */
  private boolean sharedAnOutage() {
    for (Span outage : history.outages) {

      boolean troubledSince =
          Stream.concat(change.writer.troubles.stream(), history.outages.stream())
              .anyMatch(span -> span.until() > outage.until() && span.from() <= read.end().time());
      if (readerWasOutDuring(outage) && change.began.time() < outage.until() && !troubledSince) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Limit ofTwoPrimaries() {
    for (Split split : history.splits) {
      if (anyWentAstray(split) && !wasDelivered(change.committed.time())) {
        // A node that lives delivers again whatever it sent there.
        boolean comesBack = split.node().isAlive() && !change.late;
        return comesBack ? Limit.TWO_PRIMARIES : Limit.LOST_ON_OLD_PRIMARY;
      }
      if (split.node() == read.reader()
          && read.end().time() >= split.from()
          && start <= split.until() + LONGEST_WINDOW) {
        return Limit.TWO_PRIMARIES;
      }
    }
    return null;
  }

  private boolean anyWentAstray(Split split) {
    return history.notices.stream()
        .filter(notice -> wentAstray(notice, split) && change.began.isBefore(notice.answered()))
        .anyMatch(notice -> !Collections.disjoint(notice.keys(), change.keys));
  }

  private static boolean wentAstray(Notice notice, Split split) {
    return notice.sender() == split.node()
        && notice.answered().time() >= split.from()
        && notice.sent().time() <= split.until();
  }

  /** The old value was read after the commit, from a replica that did not have it yet. */
  private @Nullable Limit ofLaggingSource() {
    long replayed = change.committed.time() + ModelDatabase.REPLICA_LAG;
    if (start < replayed) {
      return Limit.LAGGING_SOURCE;
    }
    if (wasDelivered(replayed)) {
      return null;
    }
    if (history.splits.stream().anyMatch(this::tookTheLagGuard)) {
      return Limit.LOST_ON_OLD_PRIMARY;
    }
    if (scenario.has(Feature.INVALIDATE_AGAIN)) {
      return secondInvalidationIsLost(replayed) ? Limit.LOST_LAG_GUARD : Limit.LAGGING_SOURCE;
    }
    boolean kept;
    if (scenario.has(Feature.VERSIONS)) {
      List<Key> floors = change.keys.stream().map(key -> Keys.beside(key, "version")).toList();
      kept =
          !lostAny(floors, change.began, read.end())
              && change.writer.storeLost.stream().noneMatch(lost -> lost.isBefore(change.ended));
    } else {
      kept = !lostAny(change.keys, change.began, fact.queried());
    }
    return kept && change.returned && !change.degraded ? null : Limit.LOST_LAG_GUARD;
  }

  private boolean tookTheLagGuard(Split split) {
    boolean duringTheWrite =
        split.node() == change.writer
            && split.from() <= change.ended.time()
            && change.began.time() <= split.until();
    return duringTheWrite || (scenario.has(Feature.INVALIDATE_AGAIN) && anyWentAstray(split));
  }

  /** It was in the memory of a writer that died, or its delay ran out during a slow commit. */
  private boolean secondInvalidationIsLost(long replayed) {
    boolean inOutbox = scenario.has(Feature.OUTBOX) && change.watched;
    long delay = Member.LAG_ALLOWANCE.toNanos() * 99 / 100;
    boolean early = (inOutbox ? change.began : change.commitSent).time() + delay < replayed;
    return (early && (inOutbox || change.late)) || (!inOutbox && !change.writer.isAlive());
  }
}
