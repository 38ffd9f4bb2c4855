package dev.freshet.servers;

import java.io.UncheckedIOException;
import java.util.function.BooleanSupplier;

/** Waits for a group of servers to reach a state. */
final class Patience {
  private static final long POLL_MILLIS = 20;

  private Patience() {}

  /** Polls until the condition holds. It may throw while a server is down or says no. */
  static void until(String state, BooleanSupplier condition) {
    long start = System.nanoTime();
    RuntimeException lastProblem = null;
    while (System.nanoTime() - start < Workspace.PATIENCE.toNanos()) {
      try {
        if (condition.getAsBoolean()) {
          return;
        }
      } catch (IllegalStateException | UncheckedIOException e) {
        lastProblem = e;
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while waiting until " + state, e);
      }
    }
    throw new IllegalStateException("Gave up waiting until " + state, lastProblem);
  }
}
