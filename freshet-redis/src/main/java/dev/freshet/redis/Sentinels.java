package dev.freshet.redis;

import dev.freshet.redis.Poll.Primary;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Follows the primary that a majority of Sentinels name.
 *
 * <p>A deposed primary can go on acting as one for seconds, so asking it is not enough. Two rules
 * keep nodes from using two primaries at once. A step may start only within {@link #TRUST_NANOS} of
 * sending a poll that confirmed its primary. And a node that learns of a primary first lets that
 * long pass. Two majorities share a Sentinel, so every poll that confirmed the old primary was sent
 * before the one that named the new was answered, and has by then run out.
 */
final class Sentinels implements Topology {
  /** Every node, of every release, must use the same. */
  private static final long TRUST_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

  /** Allows for clocks that run at slightly different rates. */
  private static final long HOLD_NANOS = TRUST_NANOS + TRUST_NANOS / 50;

  private record Trust(Primary primary, Pipeline pipeline, long usableFrom, long confirmedAt) {}

  private final String name;
  private final List<HostAndPort> seeds;
  private final Pipelines sentinels;
  private final Pipelines servers;
  private volatile @Nullable Trust trust;
  private volatile Set<HostAndPort> known;

  /** Guarded by this. */
  private @Nullable CompletableFuture<Trust> polling;

  Sentinels(String name, List<HostAndPort> seeds, Pipelines sentinels, Pipelines servers) {
    this.name = name;
    this.seeds = seeds;
    this.sentinels = sentinels;
    this.servers = servers;
    this.known = Set.copyOf(seeds);
  }

  @Override
  public List<Reply> run(List<? extends Request> requests) {
    Trust current = awaitTrust();
    return current.pipeline().callEach(requests, current.primary().term());
  }

  @Override
  public void close() {
    sentinels.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If an early poll fails, a later step polls again.
  private Trust awaitTrust() {
    long start = System.nanoTime();
    Trust current = trust;
    // At most twice: the poll in progress may be too old, but the next is sent after the start.
    while (current == null || start - current.confirmedAt() >= TRUST_NANOS) {
      current = Failures.await(poll());
    }
    if (start - current.confirmedAt() >= TRUST_NANOS / 2) {
      poll();
    }
    if (current.usableFrom() - start > 0) {
      long hold = current.usableFrom() - System.nanoTime();
      if (hold > servers.timeout().toNanos()) {
        throw Failures.unavailable("Waiting for all nodes to learn the primary of " + name);
      }
      Threads.sleep(hold);
    }
    return current;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If no Sentinel answers, the same are asked again.
  private CompletableFuture<Trust> poll() {
    Poll poll;
    CompletableFuture<Trust> confirmed;
    synchronized (this) {
      if (polling != null && !polling.isDone()) {
        return polling;
      }
      long sentAt = System.nanoTime();
      poll = new Poll(name, seeds, sentinels);
      confirmed = poll.majority().thenApply(primary -> confirm(primary, sentAt));
      polling = confirmed;
    }
    poll.members().thenAccept(this::remember);
    poll.start(known);
    return confirmed;
  }

  private Trust confirm(Primary primary, long sentAt) {
    Trust last = trust;
    Trust next;
    if (last != null && last.primary().equals(primary)) {
      next = new Trust(primary, last.pipeline(), last.usableFrom(), sentAt);
    } else {
      if (last != null) {
        servers.countEpochChange();
      }
      servers.keepOnly(List.of(primary.address()));
      Pipeline pipeline = servers.to(primary.address());
      next = new Trust(primary, pipeline, System.nanoTime() + HOLD_NANOS, sentAt);
    }
    trust = next;
    return next;
  }

  private void remember(Set<HostAndPort> members) {
    known = members;
    sentinels.keepOnly(members);
  }
}
