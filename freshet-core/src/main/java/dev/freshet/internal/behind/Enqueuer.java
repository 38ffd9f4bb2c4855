package dev.freshet.internal.behind;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.freshet.error.OverloadedException;
import dev.freshet.error.WriteInDoubtException;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.transaction.Transactions;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.spi.Session.Outcome;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Admission;
import dev.freshet.spi.WriteQueue.Change;
import dev.freshet.spi.WriteQueue.Receipt;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write whose commit is the enqueue.
 *
 * <p>An enqueue that timed out could run later, over a newer value. So each carries a deadline on
 * the queue's clock, and a caller who got no answer hears of it only once that has passed.
 */
final class Enqueuer {
  private static final int GROUP_SIZE = 500;
  private static final int LATE_TRIES = 3;
  private static final long ROOM_POLL = Duration.ofMillis(10).toNanos();

  /** The queue's clock runs at least this fast against the node's. */
  private static final double SLOWEST_RATE = 0.98;

  /** The queue's clock showed at least {@code queueTime} when the node's showed {@code at}. */
  private record Reading(long queueTime, long at) {}

  private final Line line;
  private final Node node;
  private final Flusher flusher;
  private final Transactions transactions;
  private final @Nullable WriteRule rule;
  private final int groupSize;
  private final Combiner combiner;
  private volatile @Nullable Reading reading;

  /** The rule is null if entries do not depend on what is queued. */
  Enqueuer(Flusher flusher, Transactions transactions, @Nullable WriteRule rule) {
    this.line = flusher.line;
    this.node = line.node;
    this.flusher = flusher;
    this.transactions = transactions;
    this.rule = rule;
    this.groupSize = Math.min(GROUP_SIZE, line.options.capacity());
    this.combiner = new Combiner(node.clock(), groupSize, this::send);
  }

  void enqueue(List<Change> changes) {
    node.requireOpen();
    if (!line.options.ignoreTransactions() && !transactions.caller().isPlain()) {
      throw new IllegalStateException(
          ("'%s' was written inside a transaction or write action, but a rollback cannot undo a"
                  + " queued write. Write it after the commit, or say ignoreTransactions().")
              .formatted(line.name));
    }
    long bytes = 0;
    for (int from = 0, to = 1; to <= changes.size(); to++) {
      bytes += changes.get(to - 1).payload().length;
      if (to == changes.size() || to - from == groupSize || bytes >= Combiner.GROUP_BYTES) {
        awaitRoom(changes.subList(from, to));
        from = to;
        bytes = 0;
      }
    }
  }

  private void awaitRoom(List<Change> changes) {
    long giveUpAt = Clock.NEVER;
    while (!combiner.submit(changes)) {
      long now = node.clock().now();
      giveUpAt = Math.min(giveUpAt, now + line.options.waitForRoom().toNanos());
      if (now >= giveUpAt || Thread.currentThread().isInterrupted()) {
        throw new OverloadedException(
            ("The queue of '%s' is full: it has reached its capacity of %d keys, or the store has no"
                    + " memory left. Check the database and the dead letters, or raise the limit.")
                .formatted(line.name, line.options.capacity()));
      }
      flusher.hurry();
      node.clock().sleepThroughInterrupts(now + ROOM_POLL);
    }
  }

  private boolean send(List<Change> group, Runnable sent) {
    boolean inOneStep = prepare();
    Write write =
        rule == null
            ? null
            : line.invalidator.write(Targets.of(group.stream().map(Change::entry).toList(), rule));
    if (write != null && !inOneStep && !write.open()) {
      throw refused("The store is unreachable.");
    }
    Receipt receipt = null;
    try {
      receipt = enqueueInTime(group, write != null && inOneStep, sent);
    } finally {
      sent.run();
      if (write != null && !inOneStep) {
        // Even an enqueue with no answer has taken effect by now, if it ever will.
        write.finish(Outcome.COMMITTED);
      } else if (write != null && receipt != null && receipt.log() != null) {
        write.finishClosed(receipt.log());
      }
    }
    flusher.noteWaiting(receipt.waiting());
    if (receipt.admission() == Admission.UNCONFIRMED) {
      throw new WriteInDoubtException(
          ("A write to '%s' is queued, but the replicas or the disk did not confirm it in time, so"
                  + " a failure of the server could lose it. Check them, or raise the timeout.")
              .formatted(line.name),
          null);
    }
    return receipt.admission() == Admission.QUEUED;
  }

  /** Returns whether the enqueue itself can invalidate the entries. */
  private boolean prepare() {
    try {
      line.requireSafe();
      return line.call(WriteQueue::invalidates);
    } catch (StoreException e) {
      throw refused(e.getMessage());
    }
  }

  private Receipt enqueueInTime(List<Change> group, boolean invalidate, Runnable sent) {
    // A late one has not run, and its answer corrects the reading: the usual case after a lull.
    for (int tries = 0; tries < LATE_TRIES; tries++) {
      Receipt receipt = enqueueOnce(group, invalidate, sent);
      reading = new Reading(receipt.now(), node.clock().now());
      if (receipt.admission() != Admission.LATE) {
        return receipt;
      }
    }
    throw refused("It kept reaching the queue later than the node's timeout allows.");
  }

  private Receipt enqueueOnce(List<Change> group, boolean invalidate, Runnable sent) {
    Reading last = reading;
    long voidAt = node.clock().now() + node.timeout().toNanos();
    long deadline =
        last == null
            ? 0
            : last.queueTime() + NANOSECONDS.toMicros((long) ((voidAt - last.at()) * SLOWEST_RATE));
    boolean[] tried = {false};
    try {
      return line.call(
          queue -> {
            tried[0] = true;
            try {
              return queue.enqueue(group, line.options.capacity(), deadline, invalidate);
            } catch (StoreException e) {
              // Not as a passing failure, which the link would send again: deltas would count
              // twice.
              throw new StoreException(
                  StoreException.Kind.UNAVAILABLE, String.valueOf(e.getMessage()), e);
            }
          });
    } catch (StoreException e) {
      if (!tried[0] || last == null) {
        throw refused(e.getMessage());
      }
      sent.run();
      node.clock().sleepThroughInterrupts(voidAt);
      throw new WriteInDoubtException(
          "A write to '%s' may or may not be queued. A put is safe to repeat. %s"
              .formatted(line.name, e.getMessage()),
          e);
    }
  }

  private WriteRefusedException refused(@Nullable String why) {
    return new WriteRefusedException(
        "A write to '%s' was not queued, and nothing changed. Try again when the store is back. %s"
            .formatted(line.name, why));
  }
}
