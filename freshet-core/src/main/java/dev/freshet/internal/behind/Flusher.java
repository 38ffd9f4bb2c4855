package dev.freshet.internal.behind;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.freshet.error.FreshetException;
import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Node;
import dev.freshet.monitor.Event;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides when this node runs a {@link Round}. Every node that defines a queue has a flusher, and
 * they take turns. Rounds never run on a caller's thread, where they could join its transaction.
 */
final class Flusher {
  private static final long LONGEST_TICK = Duration.ofMillis(250).toNanos();
  private static final long SHORTEST_TICK = Duration.ofMillis(10).toNanos();
  private static final long FIRST_REST = Duration.ofMillis(50).toNanos();
  private static final long LONGEST_REST = Duration.ofSeconds(2).toNanos();
  private static final long FIRST_CHECK = Duration.ofMillis(1).toNanos();
  private static final long LONGEST_CHECK = Duration.ofMillis(20).toNanos();

  /**
   * After a round, full batches gather for this many times as long as it took. Sent back to back
   * under a steady load, they would write a hot key once each.
   */
  private static final int GATHER_FACTOR = 9;

  /** Each holds a thread, and probably a connection. */
  private static final int MOST_HUNG_CALLS = 3;

  private record Sighting(long queueTime, long at) {}

  /** Runs rounds, one at a time. It is replaced if one of them hangs. */
  private final class Shift {
    final Judge judge;
    final Round round;
    final AtomicBoolean running = new AtomicBoolean();
    volatile long hungAt = Clock.NEVER;
    long rest;

    Shift(Judge judge) {
      this.judge = judge;
      this.round = new Round(line, sink, judge, attendance);
    }
  }

  final Line line;
  private final Node node;
  private final Sink sink;
  private final Attendance attendance;
  private final long tick;

  /** Shifts whose calls may still hang. Only ticks use it. */
  private final List<Shift> relieved = new ArrayList<>();

  private final AtomicBoolean hurried = new AtomicBoolean();

  /** Items that have waited since this instant on the queue's clock go without waiting longer. */
  private final AtomicLong urgentUpTo = new AtomicLong();

  private volatile long restUntil;
  private volatile long gatherUntil;
  private volatile @Nullable Throwable lastFailure;
  private volatile Sighting sighting = new Sighting(0, Clock.LONG_AGO);
  private volatile Shift shift;

  Flusher(Line line, Sink sink) {
    this.line = line;
    this.node = line.node;
    this.sink = sink;
    this.attendance = new Attendance(line, sink.terms().format());
    this.shift = new Shift(new Judge(line));
    this.tick =
        Math.max(SHORTEST_TICK, Math.min(line.options.maxDelay().toNanos() / 4, LONGEST_TICK));
  }

  void start() {
    node.environment().schedule(this::tick, 0);
  }

  private void tick() {
    try {
      relieveIfHung();
      shift.round.attend();
      if (!shift.running.get() && isDue(line.call(WriteQueue::status))) {
        wake();
      }
    } catch (StoreException e) {
      // Reported as an outage.
    } finally {
      if (!node.link().isClosed()) {
        node.environment().schedule(this::tick, tick);
      }
    }
  }

  /** A call cannot be stopped. To the queue, it is then just another flusher that was paused. */
  private void relieveIfHung() {
    Shift current = shift;
    if (node.clock().now() < current.hungAt) {
      return;
    }
    relieved.removeIf(old -> !old.running.get());
    if (!relieved.contains(current)) {
      relieved.add(current);
      fail(
          current,
          new FreshetException(
              "The database has not answered for a minute. Check it, and give the writer a timeout."));
    }
    if (relieved.size() <= MOST_HUNG_CALLS) {
      shift = new Shift(Judge.wary(line));
    }
  }

  private void fail(Shift failed, Throwable failure) {
    lastFailure = failure;
    node.reporter().report(new Event.BackgroundFailure(failed.judge.task(), failure));
  }

  /** Flushes what is queued now, however little and however young. */
  void hurry() {
    hurried.set(true);
    wake();
  }

  /** Hears how many items are in line. */
  void noteWaiting(long items) {
    if (goEarly(items)) {
      wake();
    }
  }

  private boolean goEarly(long items) {
    return items >= line.options.batchSize()
        && (items >= line.options.capacity() / 2 || node.clock().now() >= gatherUntil);
  }

  /** Flushes whatever is due. */
  private void wake() {
    Shift current = shift;
    AtomicBoolean running = current.running;
    if (!running.get() && node.clock().now() >= restUntil && running.compareAndSet(false, true)) {
      try {
        node.environment().execute(() -> runWhileDue(current));
      } catch (RejectedExecutionException e) {
        running.set(false); // The next tick tries again.
      }
    }
  }

  private boolean isDue(Status status) {
    if (hurried.getAndSet(false)) {
      urgentUpTo.accumulateAndGet(status.now(), Math::max);
    }
    ageByOwnClock(status);
    long oldEnough = status.now() - MICROSECONDS.convert(line.options.maxDelay());
    return !status.busy()
        && (status.due()
            || goEarly(status.waiting())
            || status.oldest() <= Math.max(oldEnough, urgentUpTo.get()));
  }

  /** The queue's time stands still after its server's clock is set back. */
  private void ageByOwnClock(Status status) {
    long now = node.clock().now();
    Sighting last = sighting;
    if (last.at() <= now - line.options.maxDelay().toNanos()) {
      urgentUpTo.accumulateAndGet(last.queueTime(), Math::max);
      sighting = new Sighting(status.now(), now);
    }
  }

  private void runWhileDue(Shift own) {
    try {
      while (own.equals(shift) && isDue(line.call(WriteQueue::status)) && runRound(own)) {
        if (own.judge.takeDoubt()) {
          takeRest(own);
          return;
        }
        own.rest = own.round.wrote() ? 0 : own.rest;
        lastFailure = null;
      }
    } catch (StoreException e) {
      takeRest(own); // Reported as an outage.
    } catch (DeltaSink.Overtaken e) {
      // The next tick sees what the other flusher did.
    } catch (Exception | Error e) {
      fail(own, e);
      takeRest(own);
    } finally {
      own.running.set(false);
    }
  }

  private boolean runRound(Shift own) throws Exception {
    long start = node.clock().now();
    own.hungAt = start + Round.LONGEST_TURN;
    try {
      boolean progressed = own.round.run();
      long end = node.clock().now();
      gatherUntil = end + GATHER_FACTOR * (end - start);
      return progressed;
    } finally {
      own.hungAt = Clock.NEVER;
    }
  }

  private void takeRest(Shift own) {
    own.rest = Math.max(FIRST_REST, Math.min(2 * own.rest, LONGEST_REST));
    restUntil = node.clock().now() + own.rest;
  }

  /** Waits, for the flush timeout from {@code start}, until all that is queued now has gone. */
  void flush(long start) {
    node.requireOpen();
    Status status = line.call(WriteQueue::status);
    long upTo = status.now();
    urgentUpTo.accumulateAndGet(upTo, Math::max);
    long pause = FIRST_CHECK;
    while (status.oldest() <= upTo || status.retrying() > 0) {
      long now = node.clock().now();
      if (now - start >= line.options.flushTimeout().toNanos()
          || Thread.currentThread().isInterrupted()) {
        throw new FreshetException(
            ("The flush of '%s' timed out or was interrupted, with %d keys still queued. They are"
                    + " not lost. Check the database, or raise flushTimeout.")
                .formatted(line.name, status.waiting() + status.retrying()),
            lastFailure);
      }
      wake();
      node.clock().sleepThroughInterrupts(now + pause);
      pause = Math.min(2 * pause, LONGEST_CHECK);
      status = line.call(WriteQueue::status);
    }
  }
}
