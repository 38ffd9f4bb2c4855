package dev.freshet.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/** A store's own threads: one timer, and at most two for each busy pipeline. */
final class Threads {
  private static final MethodHandle IS_VIRTUAL = findIsVirtual();

  private final ExecutorService drivers = Executors.newCachedThreadPool(named("freshet-redis-io"));
  private final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(
          1, named("freshet-redis-timer"), new ThreadPoolExecutor.DiscardPolicy());

  /** Runs a task that does I/O. */
  void drive(Runnable task) {
    try {
      drivers.execute(task);
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      // Others wait for it. After a close it has nothing left to send.
      task.run();
    }
  }

  /** Runs a task that does not block, unless the store is closed first. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tasks throw nothing.
  void later(Duration delay, Runnable task) {
    timer.schedule(task, delay.toNanos(), NANOSECONDS);
  }

  /** Runs a task that does not block again and again, never catching up after a pause. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tasks throw nothing.
  void every(Duration delay, Runnable task) {
    timer.scheduleWithFixedDelay(task, delay.toNanos(), delay.toNanos(), NANOSECONDS);
  }

  void close() {
    timer.shutdownNow();
    drivers.shutdown();
  }

  /** Sleeps through interrupts, and keeps the thread's interrupt status. */
  static void sleep(long nanos) {
    boolean interrupted = false;
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = end - System.nanoTime()) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(left);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  static boolean currentIsVirtual() {
    try {
      return (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static MethodHandle findIsVirtual() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
    } catch (ReflectiveOperationException beforeJava21) {
      return MethodHandles.dropArguments(
          MethodHandles.constant(boolean.class, false), 0, Thread.class);
    }
  }

  private static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(null, task, name, 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }
}
