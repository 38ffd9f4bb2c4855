package dev.freshet.testkit;

import dev.freshet.internal.node.SystemEnvironment;
import dev.freshet.spi.Environment;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/**
 * Real threads on a clock that stands still, except when a test moves it and while a thread waits
 * on it. A wait takes as long in real time as it asks for: one that ended at once would make a
 * reader give up on another node's load before that had a chance to run.
 */
final class ManualTime implements AutoCloseable {
  /** Waits move the clock in steps this short, since a node takes a long jump for a pause. */
  private static final long LONGEST_STEP = Duration.ofMillis(50).toNanos();

  /** Background work that runs longer than this is taken to be held up by the test on purpose. */
  private static final long HELD_AFTER = Duration.ofSeconds(1).toNanos();

  private record Chore(long due, long order, Runnable work) {}

  /** Background work in progress, and when it began in real time. */
  private record Job(CompletableFuture<Void> done, long began) {}

  private final Environment real = new SystemEnvironment();
  private final Set<Job> jobs = new HashSet<>();
  private final Queue<Chore> chores =
      new PriorityQueue<>(Comparator.comparingLong(Chore::due).thenComparingLong(Chore::order));

  private long scheduled;
  private volatile long now;

  long now() {
    return now;
  }

  /** Moves the clock from chore to chore, letting each finish before the next is due. */
  void advance(long nanos) throws InterruptedException {
    long target = now + nanos;
    settle(HELD_AFTER);
    while (now < target) {
      stepTowards(target);
      settle(HELD_AFTER);
    }
  }

  /** Waits for background work, each piece until it is this old. Returns whether all has ended. */
  boolean settle(long patience) throws InterruptedException {
    boolean progress = true;
    while (progress) {
      progress = false;
      for (Job job : running()) {
        progress |= real.await(job.done(), job.began() + patience - real.nanoTime());
      }
    }
    return running().isEmpty();
  }

  private synchronized List<Job> running() {
    return List.copyOf(jobs);
  }

  private synchronized void stepTowards(long target) {
    Chore next = chores.peek();
    moveTo(next == null ? target : Math.min(target, next.due()));
  }

  private synchronized void moveTo(long instant) {
    now = Math.max(now, instant);
    while (!chores.isEmpty() && chores.element().due() <= now) {
      real.schedule(tracked(newJob(), chores.remove().work()), 0);
    }
  }

  private synchronized Job newJob() {
    var job = new Job(new CompletableFuture<>(), real.nanoTime());
    jobs.add(job);
    return job;
  }

  private synchronized void end(Job job) {
    jobs.remove(job);
    job.done().complete(null);
  }

  private Runnable tracked(Job job, Runnable work) {
    return () -> {
      try {
        work.run();
      } finally {
        end(job);
      }
    };
  }

  /** One node's view of this time. Closing it stops that node's chores alone. */
  Environment newEnvironment() {
    return new NodeEnvironment();
  }

  @Override
  public void close() {
    real.close();
  }

  private final class NodeEnvironment implements Environment {
    private volatile boolean closed;

    @Override
    public long nanoTime() {
      return now;
    }

    @Override
    public long token() {
      return real.token();
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
      await(new CompletableFuture<>(), nanos);
    }

    @Override
    public boolean await(CompletableFuture<?> future, long nanos) throws InterruptedException {
      long deadline = now + nanos;
      for (long from = now; from < deadline; from = now) {
        long step = Math.min(deadline - from, LONGEST_STEP);
        if (real.await(future, step)) {
          return true;
        }
        moveTo(from + step);
      }
      return future.isDone();
    }

    @Override
    public void schedule(Runnable chore, long delayNanos) {
      Runnable unlessClosed =
          () -> {
            if (!closed) {
              chore.run();
            }
          };
      synchronized (ManualTime.this) {
        chores.add(new Chore(now + delayNanos, scheduled++, unlessClosed));
        moveTo(now);
      }
    }

    @Override
    public void execute(Runnable task) {
      Job job = newJob();
      try {
        real.execute(tracked(job, task));
      } catch (RejectedExecutionException e) {
        end(job);
        throw e;
      }
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
