package dev.freshet.spi;

import java.util.concurrent.CompletableFuture;

/**
 * Time, randomness and threads. The protocol gets them from here alone, and never holds a lock
 * across a wait or a store step, so a simulator can run it under a scheduler of its own.
 */
public interface Environment extends AutoCloseable {
  /** A monotonic clock with an arbitrary origin, like {@link System#nanoTime}. */
  long nanoTime();

  /** A random number, never zero, that no other node will draw. */
  long token();

  /** Blocks for at least this long. */
  void sleep(long nanos) throws InterruptedException;

  /** Blocks until the future is done in any way, or the time is up. Returns whether it is done. */
  boolean await(CompletableFuture<?> future, long nanos) throws InterruptedException;

  /**
   * Runs one of the protocol's own chores on another thread after a delay, which may be zero.
   * Chores may block on the store or the database, and only a few are ever pending. Does nothing
   * after {@link #close}.
   */
  void schedule(Runnable chore, long delayNanos);

  /**
   * Runs a task that calls a user's loader on another thread.
   *
   * @throws java.util.concurrent.RejectedExecutionException if too many are waiting
   */
  void execute(Runnable task);

  /** Stops the threads. */
  @Override
  void close();
}
