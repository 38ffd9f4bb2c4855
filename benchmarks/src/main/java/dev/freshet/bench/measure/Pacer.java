package dev.freshet.bench.measure;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/**
 * Threads that each repeat a step at a steady rate, until stopped. One that is late skips turns.
 */
final class Pacer {
  private final List<CompletableFuture<Integer>> threads;
  private volatile boolean stopped;

  /** The step is given its thread's number. The threads' turns are spread over the period. */
  private Pacer(int count, Duration period, IntConsumer step) {
    long nanos = period.toNanos();
    long start = System.nanoTime();
    threads =
        Deployment.onThreads(
            count,
            thread -> {
              long due = start + nanos * thread / count;
              while (!stopped) {
                long now = System.nanoTime();
                if (now < due) {
                  LockSupport.parkNanos(due - now);
                } else {
                  step.accept(thread);
                  due += ((now - due) / nanos + 1) * nanos;
                }
              }
              return thread;
            });
  }

  static Pacer start(int threads, Duration period, IntConsumer step) {
    return new Pacer(threads, period, step);
  }

  /** Waits for the threads to end, and throws whatever a step threw. */
  void stop() {
    stopped = true;
    threads.forEach(CompletableFuture::join);
  }
}
