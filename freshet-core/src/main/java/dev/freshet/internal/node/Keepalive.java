package dev.freshet.internal.node;

import dev.freshet.spi.Environment;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Extends the leases and marks of work that is still running. They can then be short, so that a
 * dead node holds nobody up for long, without slow work losing them.
 */
public final class Keepalive {
  /** How long a lease outlives its holder. */
  public static final Duration LEASE_LIFE = Duration.ofSeconds(2);

  /** How long a mark outlives its writer. */
  public static final Duration MARK_LIFE = Duration.ofSeconds(10);

  private static final long PERIOD = LEASE_LIFE.toNanos() / 4;

  private record Hold(List<Key> keys, Duration life, long since, long until) {}

  private final Link link;
  private final Clock clock;
  private final Environment environment;

  /** One for each load or write in progress, so the callers' threads bound it. */
  private final Map<Long, Hold> holds = new ConcurrentHashMap<>();

  private final AtomicBoolean scheduled = new AtomicBoolean();

  Keepalive(Link link, Clock clock, Environment environment) {
    this.link = link;
    this.clock = clock;
    this.environment = environment;
  }

  /** Keeps the token alive on these keys until it is dropped, for at most {@code nanos}. */
  public void hold(long token, List<Key> keys, Duration life, long nanos) {
    long now = clock.now();
    holds.put(token, new Hold(keys, life, now, now + nanos));
    schedule();
  }

  public void drop(long token) {
    holds.remove(token);
  }

  private void schedule() {
    if (!holds.isEmpty() && !scheduled.get() && scheduled.compareAndSet(false, true)) {
      environment.schedule(this::extendAll, PERIOD);
    }
  }

  private void extendAll() {
    long now = clock.now();
    holds.forEach(
        (token, hold) -> {
          if (now >= hold.until()) {
            holds.remove(token);
          } else if (now - hold.since() >= PERIOD) {
            link.tryTo(hold.keys(), store -> store.extend(hold.keys(), token, hold.life()));
          }
        });
    scheduled.set(false);
    schedule();
  }
}
