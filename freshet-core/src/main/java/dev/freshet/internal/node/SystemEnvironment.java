package dev.freshet.internal.node;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.freshet.spi.Environment;
import java.security.SecureRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real time, and daemon threads that start on demand. */
public final class SystemEnvironment implements Environment {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");

  /** More than the kinds of chore that can block, so that none of them delays another. */
  private static final int CHORE_THREADS = 8;

  private static final int POOL_THREADS = 64;
  private static final int POOL_QUEUE = 10_000;

  // ThreadLocalRandom is seeded from the clock, which nodes that start together may share.
  private final long salt = new SecureRandom().nextLong();

  private final ExecutorService loads = boundedPool("freshet-load");
  private final ScheduledThreadPoolExecutor chores =
      new ScheduledThreadPoolExecutor(
          CHORE_THREADS, daemons("freshet-chore"), new ThreadPoolExecutor.DiscardPolicy());

  /** A pool that rejects tasks past a bounded queue, and whose threads end when idle. */
  public static ExecutorService boundedPool(String name) {
    var queue = new LinkedBlockingQueue<Runnable>(POOL_QUEUE);
    var pool =
        new ThreadPoolExecutor(POOL_THREADS, POOL_THREADS, 30, SECONDS, queue, daemons(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static ThreadFactory daemons(String name) {
    var count = new AtomicInteger();
    return task -> {
      // Inherits no thread-locals: they belong to whichever caller happened to start the thread.
      var thread = new Thread(null, task, name + "-" + count.incrementAndGet(), 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public long token() {
    long token = ThreadLocalRandom.current().nextLong() ^ salt;
    return token == 0 ? token() : token;
  }

  @Override
  public void sleep(long nanos) throws InterruptedException {
    // Thread.sleep rounds up to milliseconds on Java 17, which is a lot for a write's wait.
    long deadline = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = deadline - System.nanoTime()) {
      LockSupport.parkNanos(left);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  @Override
  public boolean await(CompletableFuture<?> future, long nanos) throws InterruptedException {
    try {
      future.get(nanos, NANOSECONDS);
      return true;
    } catch (ExecutionException | CancellationException | TimeoutException e) {
      return future.isDone();
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failure.
  public void schedule(Runnable chore, long delayNanos) {
    chores.schedule(() -> runLogged(chore), delayNanos, NANOSECONDS);
  }

  private static void runLogged(Runnable chore) {
    try {
      chore.run();
    } catch (RuntimeException | Error e) {
      logger.error("A background task of Freshet failed unexpectedly", e);
    }
  }

  @Override
  public void execute(Runnable task) {
    loads.execute(task);
  }

  @Override
  public void close() {
    chores.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    chores.shutdown();
    loads.shutdown();
  }
}
