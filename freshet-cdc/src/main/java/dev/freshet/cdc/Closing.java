package dev.freshet.cdc;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The request to stop, which ends a follower's waits. */
final class Closing {
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final long CHECK_MILLIS = 10;

  private final CountDownLatch requested = new CountDownLatch(1);

  void request() {
    requested.countDown();
  }

  boolean isRequested() {
    return requested.getCount() == 0;
  }

  /** Waits for one period. */
  void pause() {
    pauseUnless(() -> false);
  }

  /**
   * Waits for one period, or until the condition holds.
   *
   * @throws CancellationException if the follower is closing
   */
  void pauseUnless(BooleanSupplier condition) {
    long start = System.nanoTime();
    try {
      do {
        if (requested.await(CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
          throw new CancellationException();
        }
      } while (!condition.getAsBoolean() && System.nanoTime() - start < PERIOD.toNanos());
    } catch (InterruptedException e) {
      request();
      throw new CancellationException();
    }
  }
}
