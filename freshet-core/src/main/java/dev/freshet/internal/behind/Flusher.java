package dev.freshet.internal.behind;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.freshet.error.FreshetException;
import dev.freshet.internal.node.Node;
import dev.freshet.monitor.Event;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Status;
import java.time.Duration;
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

  final Line line;
  private final Node node;
  private final Judge judge;
  private final Round round;
  private final long tick;
  private final AtomicBoolean running = new AtomicBoolean();
  private final AtomicBoolean hurried = new AtomicBoolean();

  /** Items that have waited since this instant on the queue's clock go without waiting longer. */
  private final AtomicLong urgentUpTo = new AtomicLong();

  private volatile long restUntil;
  private volatile long gatherUntil;
  private volatile @Nullable Throwable lastFailure;
  private long rest;

  Flusher(Line line, Sink sink) {
    this.line = line;
    this.node = line.node;
    this.judge = new Judge(line);
    this.round = new Round(line, sink, judge, new Attendance(line, sink.terms().format()));
    this.tick =
        Math.max(SHORTEST_TICK, Math.min(line.options.maxDelay().toNanos() / 4, LONGEST_TICK));
  }

  void start() {
    node.environment().schedule(this::tick, 0);
  }

  private void tick() {
    try {
      round.attend();
      if (!running.get() && isDue(line.call(WriteQueue::status))) {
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
    if (!running.get() && node.clock().now() >= restUntil && running.compareAndSet(false, true)) {
      try {
        node.environment().execute(this::runWhileDue);
      } catch (RejectedExecutionException e) {
        running.set(false); // The next tick tries again.
      }
    }
  }

  private boolean isDue(Status status) {
    if (hurried.getAndSet(false)) {
      urgentUpTo.accumulateAndGet(status.now(), Math::max);
    }
    long oldEnough = status.now() - MICROSECONDS.convert(line.options.maxDelay());
    return !status.busy()
        && (status.due()
            || goEarly(status.waiting())
            || status.oldest() <= Math.max(oldEnough, urgentUpTo.get()));
  }

  private void runWhileDue() {
    try {
      while (isDue(line.call(WriteQueue::status)) && runRound()) {
        if (judge.takeDoubt()) {
          takeRest();
          return;
        }
        rest = round.wrote() ? 0 : rest;
        lastFailure = null;
      }
    } catch (StoreException e) {
      takeRest(); // Reported as an outage.
    } catch (DeltaSink.Overtaken e) {
      // The next tick sees what the other flusher did.
    } catch (Exception | Error e) {
      lastFailure = e;
      node.reporter().report(new Event.BackgroundFailure(judge.task(), e));
      takeRest();
    } finally {
      running.set(false);
    }
  }

  private boolean runRound() throws Exception {
    long start = node.clock().now();
    boolean progressed = round.run();
    long end = node.clock().now();
    gatherUntil = end + GATHER_FACTOR * (end - start);
    return progressed;
  }

  private void takeRest() {
    rest = Math.max(FIRST_REST, Math.min(2 * rest, LONGEST_REST));
    restUntil = node.clock().now() + rest;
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
