package dev.freshet.internal.node;

import dev.freshet.error.FreshetException;
import dev.freshet.spi.Environment;
import java.util.concurrent.CompletableFuture;

/** Nanoseconds since the node started. With that origin, plain comparisons cannot overflow. */
public final class Clock {
  /** Before any instant, with room left to subtract it from one. */
  public static final long LONG_AGO = Long.MIN_VALUE / 4;

  /** After any instant, with room left to add to it. */
  public static final long NEVER = Long.MAX_VALUE / 4;

  private final Environment environment;
  private final long origin;

  public Clock(Environment environment) {
    this.environment = environment;
    this.origin = environment.nanoTime();
  }

  public long now() {
    return environment.nanoTime() - origin;
  }

  /** Sleeps, for a reader, which an interrupt may stop. */
  public void sleep(long nanos) {
    try {
      environment.sleep(nanos);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Waits, for a reader, which an interrupt may stop. Returns whether the future is done. */
  public boolean await(CompletableFuture<?> future, long nanos) {
    try {
      return environment.await(future, Math.max(0, nanos));
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static FreshetException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new FreshetException("Interrupted while waiting for a value to load.", cause);
  }

  /** Sleeps through interrupts, keeping the status: a write that returned early would be unsafe. */
  public void sleepThroughInterrupts(long deadline) {
    throughInterrupts(
        deadline,
        nanos -> {
          environment.sleep(nanos);
          return false;
        });
  }

  /** Waits through interrupts, keeping the status. Returns whether the future is done. */
  public boolean awaitThroughInterrupts(CompletableFuture<?> future, long deadline) {
    throughInterrupts(deadline, nanos -> environment.await(future, nanos));
    return future.isDone();
  }

  private void throughInterrupts(long deadline, Wait wait) {
    boolean interrupted = false;
    boolean done = false;
    for (long left = deadline - now(); left > 0 && !done; left = deadline - now()) {
      try {
        done = wait.upTo(left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private interface Wait {
    boolean upTo(long nanos) throws InterruptedException;
  }
}
