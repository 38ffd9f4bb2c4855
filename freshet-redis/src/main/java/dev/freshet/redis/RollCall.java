package dev.freshet.redis;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A fact about servers that must have been confirmed lately. It is confirmed on use, ahead of need,
 * so a busy node seldom waits for it and an idle node sends nothing.
 */
final class RollCall<T> {
  /** How long an answer holds, from when it was asked for. Every release must use the same. */
  static final long TRUST_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

  /** How long until other nodes' earlier answers have run out, even on a slightly slower clock. */
  static final long HOLD_NANOS = TRUST_NANOS + TRUST_NANOS / 50;

  private record Answer<T>(T fact, long askedAt) {}

  private final Supplier<CompletableFuture<T>> ask;
  private volatile @Nullable Answer<T> latest;

  /** Guarded by this. */
  private @Nullable CompletableFuture<Answer<T>> asking;

  /** The question is asked one round at a time, and must not block. */
  RollCall(Supplier<CompletableFuture<T>> ask) {
    this.ask = ask;
  }

  /** Returns an answer that holds for a step that starts now, or throws why there is none. */
  @SuppressWarnings("FutureReturnValueIgnored") // If an early round fails, a later step asks again.
  T confirm() {
    long start = System.nanoTime();
    Answer<T> answer = latest;
    // At most twice: the round in progress may be too old, but the next begins after the start.
    while (answer == null || start - answer.askedAt() >= TRUST_NANOS) {
      answer = Failures.await(round());
    }
    if (start - answer.askedAt() >= TRUST_NANOS / 2) {
      round();
    }
    return answer.fact();
  }

  private CompletableFuture<Answer<T>> round() {
    CompletableFuture<Long> begin = new CompletableFuture<>();
    CompletableFuture<Answer<T>> round;
    synchronized (this) {
      if (asking != null && !asking.isDone()) {
        return asking;
      }
      round = begin.thenCompose(now -> ask.get().thenApply(fact -> publish(fact, now)));
      asking = round;
    }
    // Outside the lock, because asking takes others.
    begin.complete(System.nanoTime());
    return round;
  }

  private Answer<T> publish(T fact, long askedAt) {
    Answer<T> answer = new Answer<>(fact, askedAt);
    latest = answer;
    return answer;
  }
}
