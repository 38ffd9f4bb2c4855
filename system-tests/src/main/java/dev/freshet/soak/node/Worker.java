package dev.freshet.soak.node;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.freshet.testkit.history.Event;
import dev.freshet.testkit.history.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that runs operations until its JVM ends, and records them in its journal. */
final class Worker extends Thread {
  private static final int MAX_FAILURES_LOGGED = 10;
  private static final long SHORTEST_REST = MILLISECONDS.toNanos(1);
  private static final long LONGEST_CREDIT = MILLISECONDS.toNanos(50);
  private static final long SLOW_REST = MILLISECONDS.toNanos(40);

  final Random random;

  private final Mix mix;
  private final Mix.Pace pace;
  private final Journal journal;
  private final Usage usage;
  private final long nanosPerRead;
  private final List<Event> unfinished = new ArrayList<>();

  private short operation;
  private long start;
  private long nextStart = System.nanoTime();
  private int failures;

  Worker(Mix mix, Mix.Pace pace, Journal journal, Usage usage, long nanosPerRead, long seed) {
    super(journal.name());
    this.mix = mix;
    this.pace = pace;
    this.journal = journal;
    this.usage = usage;
    this.nanosPerRead = nanosPerRead;
    this.random = new Random(seed);
  }

  /** Begins another call within the current operation. */
  void startAgain() {
    start = System.nanoTime();
  }

  /** Records that the current operation read this for the row. */
  void saw(int row, @Nullable Item item) {
    if (item == null || item.id() != row) {
      throw new IllegalStateException("A read of row " + row + " returned " + item);
    }
    record(Event.Kind.READ, row, item.version());
    usage.reads.increment();
    nextStart += nanosPerRead;
  }

  /** Records a version that the current operation means to commit. */
  void writing(int row, long version) {
    unfinished.add(record(Event.Kind.WRITING, row, version));
  }

  /** Records that the write has returned. The end of the operation does so too. */
  void returned() {
    unfinished.forEach(write -> record(Event.Kind.WROTE, write.row(), write.version()));
    unfinished.clear();
  }

  @Override
  public void run() {
    while (true) {
      Mix.Operation next = mix.pick(pace, random);
      operation = next.number();
      start = System.nanoTime();
      try {
        next.body().run(this);
        returned();
      } catch (Exception | Error e) {
        unfinished.clear();
        if (failures++ < MAX_FAILURES_LOGGED) {
          NodeMain.reportFailure(mix.names().get(operation), e);
        }
      }
      rest();
    }
  }

  private Event record(Event.Kind kind, int row, long version) {
    var event = new Event(kind, operation, row, version, start, System.nanoTime());
    journal.append(event);
    return event;
  }

  private void rest() {
    if (pace == Mix.Pace.SLOW) {
      LockSupport.parkNanos(random.nextLong(2 * SLOW_REST));
    } else if (nextStart - start >= SHORTEST_REST) {
      LockSupport.parkNanos(nextStart - System.nanoTime());
    } else if (start - nextStart > LONGEST_CREDIT) {
      nextStart = start - LONGEST_CREDIT;
    }
  }
}
