package dev.freshet.internal.node;

import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.StoreException.Kind;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The node's way to the store, and its circuit breaker.
 *
 * <p>Reaching the store and trusting it are different things. After an outage, writes use the store
 * as soon as it answers, but reads stay away until the invalidations that it missed are in.
 */
public final class Link {
  /** Hears of what the node's writers have to act on. */
  public interface Observer {
    /** The link left the trusted state, and stays out until {@link Link#trust}. */
    void lost();

    /** The store restarted or failed over. */
    void newEpoch();
  }

  private enum State {
    UP,
    DOWN,
    REJOINING,
    CLOSED
  }

  /** One failover can cost a step both its connection and, on the next try, its epoch. */
  private static final int MAX_ATTEMPTS = 3;

  private static final int MAX_SUSPECTS = 100;

  private final Store store;
  private final Clock clock;
  private final Reporter reporter;

  private volatile State state = State.UP;
  private volatile long trustedUntil = Clock.NEVER;
  private volatile long epochChanges;
  private volatile long failures;
  private volatile long outages;
  private volatile List<Key> suspects = List.of(Keys.ALL_TAGS);
  private volatile long openedAt = Clock.LONG_AGO;
  private long vouchedUntil = Clock.NEVER;
  private long lostAt;

  @SuppressWarnings("NullAway.Init") // The observer needs the link first; set before any step.
  private Observer observer;

  public Link(Store store, Clock clock, Reporter reporter) {
    this.store = store;
    this.clock = clock;
    this.reporter = reporter;
  }

  public void observe(Observer observer) {
    this.observer = observer;
  }

  /** Whether a read that starts now may use either tier. */
  public boolean isTrusted(long now) {
    return now < trustedUntil;
  }

  /** Whether steps are sent at all. */
  public boolean isReachable() {
    State now = state;
    return now == State.UP || now == State.REJOINING;
  }

  public boolean isClosed() {
    return state == State.CLOSED;
  }

  /**
   * Runs a step, or fails at once while the breaker is open. A step that fails in passing is run
   * again, so one that must not be sent twice has to draw its token inside the function.
   */
  public <T> T call(List<Key> keys, Function<Store, T> step) {
    if (!isReachable()) {
      throw new StoreException(Kind.UNAVAILABLE, "The store is unreachable.", null);
    }
    try {
      T result = withRetries(step);
      noticeEpoch();
      return result;
    } catch (RuntimeException e) {
      StoreException failure =
          e instanceof StoreException known
              ? known
              : new StoreException(Kind.UNAVAILABLE, "The store failed: " + e, e);
      if (!keys.isEmpty()) {
        suspects = List.copyOf(keys.subList(0, Math.min(keys.size(), MAX_SUSPECTS)));
      }
      fail(failure);
      throw failure;
    }
  }

  /** Runs a step whose loss does no harm. */
  public void tryTo(List<Key> keys, Consumer<Store> step) {
    try {
      call(
          keys,
          target -> {
            step.accept(target);
            return keys;
          });
    } catch (StoreException e) {
      // Already reported as an outage, and whatever the step left behind expires.
    }
  }

  private <T> T withRetries(Function<Store, T> step) {
    for (int attempt = 1; ; attempt++) {
      try {
        return step.apply(store);
      } catch (StoreException e) {
        if (e.kind() != Kind.TRANSIENT || attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private void noticeEpoch() {
    long seen = store.epochChanges();
    if (seen != epochChanges) {
      epochChanges = seen;
      observer.newEpoch();
    }
  }

  /** Opens the breaker. */
  public void fail(StoreException cause) {
    long now = clock.now();
    boolean wasUp;
    synchronized (this) {
      if (state == State.CLOSED) {
        return;
      }
      wasUp = state == State.UP;
      if (state != State.DOWN) {
        openedAt = now;
      }
      failures = failures + 1;
      moveTo(State.DOWN);
      if (wasUp) {
        outages = outages + 1;
        lostAt = now;
      }
    }
    if (wasUp) {
      observer.lost();
      reporter.report(new Event.StoreLost(cause));
    }
  }

  /**
   * Lets steps through again if the store answers. It asks for the keys that failed, because one
   * shard may be down while the rest are up.
   *
   * @return a ticket for {@link #trust}
   */
  public long probe() {
    if (state == State.DOWN) {
      store.fetch(suspects);
    }
    synchronized (this) {
      if (state == State.DOWN) {
        moveTo(State.REJOINING);
      }
      return failures;
    }
  }

  /** Lets reads use the cache again, unless anything has failed since the ticket was issued. */
  public boolean trust(long ticket) {
    long now = clock.now();
    long downFor;
    synchronized (this) {
      if (state != State.REJOINING || failures != ticket) {
        return false;
      }
      moveTo(State.UP);
      downFor = now - lostAt;
    }
    reporter.report(new Event.StoreRegained(Duration.ofNanos(downFor)));
    return true;
  }

  /** Limits trust in time, for a node that must keep up with an outbox to deserve it. */
  public synchronized void vouchUntil(long deadline) {
    vouchedUntil = deadline;
    moveTo(state);
  }

  /** When the breaker last opened. */
  long openedAt() {
    return openedAt;
  }

  public long outages() {
    return outages;
  }

  public synchronized void close() {
    moveTo(State.CLOSED);
  }

  private void moveTo(State next) {
    state = next;
    trustedUntil = next == State.UP ? vouchedUntil : Clock.LONG_AGO;
  }
}
