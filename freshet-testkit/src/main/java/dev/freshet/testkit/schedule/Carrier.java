package dev.freshet.testkit.schedule;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A daemon thread that carries tasks. Starting one costs more than a small run, so they are kept:
 * as many as were ever in use at once. An executor would not do, since which thread takes which
 * task must be the same in every replay.
 */
final class Carrier {
  private static final Deque<Carrier> SPARE = new ConcurrentLinkedDeque<>();

  final Thread thread = new Thread(null, this::serve, "freshet-simulated", 0, false);
  private volatile @Nullable Runnable job;

  private Carrier() {}

  static Carrier borrow() {
    Carrier carrier = SPARE.pollFirst();
    if (carrier == null) {
      carrier = new Carrier();
      carrier.thread.setDaemon(true);
      carrier.thread.start();
    }
    return carrier;
  }

  void giveBack() {
    SPARE.addFirst(this);
  }

  /** Runs the job next. The one before it may still be returning. */
  void carry(Runnable next) {
    job = next;
    LockSupport.unpark(thread);
  }

  private void serve() {
    while (true) {
      Runnable next = job;
      if (next == null) {
        Thread.interrupted();
        LockSupport.park(this);
      } else {
        job = null;
        next.run();
      }
    }
  }
}
