package dev.freshet.cdc;

import dev.freshet.error.FreshetException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a follower's threads have to tell its owner. Thread-safe. */
final class Progress {
  private static final Logger logger = LoggerFactory.getLogger(Follower.class);

  final LongAdder changes = new LongAdder();
  final LongAdder widenings = new LongAdder();

  /** Completes once the setup is known to work, or fails with the reason why it does not. */
  final CompletableFuture<Void> started = new CompletableFuture<>();

  volatile long retainedBytes;

  private final Consumer<FollowerStats> listener;

  private Follower.State state = Follower.State.STARTING;
  private Optional<String> problem = Optional.empty();
  private OptionalLong behindSince = OptionalLong.empty();
  private long lastLag;

  Progress(Consumer<FollowerStats> listener) {
    this.listener = listener;
  }

  void enter(Follower.State next) {
    enter(next, Optional.empty());
  }

  /** Leaves a problem on show until it is over, so that each retry does not report it again. */
  void starting() {
    if (stats().state() != Follower.State.RETRYING) {
      enter(Follower.State.STARTING);
    }
  }

  void retrying(RuntimeException cause) {
    beatSent();
    String reason = cause instanceof FreshetException ? cause.getMessage() : cause.toString();
    enter(Follower.State.RETRYING, Optional.ofNullable(reason));
  }

  private void enter(Follower.State next, Optional<String> reason) {
    FollowerStats stats;
    synchronized (this) {
      if (state == Follower.State.CLOSED || (state == next && problem.equals(reason))) {
        return;
      }
      state = next;
      problem = reason;
      if (next == Follower.State.STANDING_BY) {
        behindSince = OptionalLong.empty();
        lastLag = 0;
      }
      stats = stats();
      notifyAll();
    }
    reason.ifPresentOrElse(
        text -> logger.warn("The follower is held up, and keeps trying. {}", text),
        () -> logger.info("The follower is {}.", next));
    try {
      listener.accept(stats);
    } catch (RuntimeException | Error e) {
      logger.error("A follower's listener failed.", e);
    }
  }

  synchronized void beatSent() {
    if (behindSince.isEmpty()) {
      behindSince = OptionalLong.of(System.nanoTime());
    }
  }

  synchronized void beatReturned() {
    lastLag = timeBehind();
    behindSince = OptionalLong.empty();
  }

  private long timeBehind() {
    return behindSince.isEmpty() ? 0 : System.nanoTime() - behindSince.getAsLong();
  }

  synchronized FollowerStats stats() {
    Duration lag = Duration.ofNanos(Math.max(lastLag, timeBehind()));
    return new FollowerStats(state, lag, retainedBytes, changes.sum(), widenings.sum(), problem);
  }

  synchronized boolean awaitFollowing(Duration timeout) throws InterruptedException {
    long start = System.nanoTime();
    long patience = TimeUnit.NANOSECONDS.convert(timeout);
    while (state != Follower.State.FOLLOWING && state != Follower.State.CLOSED) {
      long left = patience - (System.nanoTime() - start);
      if (left <= 0) {
        break;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return state == Follower.State.FOLLOWING;
  }
}
