package dev.freshet.redis;

import dev.freshet.redis.Poll.Primary;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Follows the primary that a majority of Sentinels name.
 *
 * <p>A deposed primary can go on acting as one for seconds, so asking it is not enough. Two rules
 * keep nodes from using two primaries at once. A step may start only within {@link
 * RollCall#TRUST_NANOS} of sending a poll that confirmed its primary. And a node that learns of a
 * primary first lets that long pass. Two majorities share a Sentinel, so every poll that confirmed
 * the old primary was sent before the one that named the new was answered, and has by then run out.
 */
final class Sentinels implements Topology {
  private record Choice(Primary primary, Pipeline pipeline, long usableFrom) {}

  private final String name;
  private final List<HostAndPort> seeds;
  private final Pipelines sentinels;
  private final Pipelines servers;
  private final RollCall<Choice> rollCall = new RollCall<>(this::poll);
  private volatile Set<HostAndPort> known;

  /** Belongs to the poll in progress. */
  private @Nullable Choice chosen;

  Sentinels(String name, List<HostAndPort> seeds, Pipelines sentinels, Pipelines servers) {
    this.name = name;
    this.seeds = seeds;
    this.sentinels = sentinels;
    this.servers = servers;
    this.known = Set.copyOf(seeds);
  }

  @Override
  public List<Reply> run(List<? extends Request> requests) {
    Choice choice = rollCall.confirm();
    long hold = choice.usableFrom() - System.nanoTime();
    if (hold > servers.timeout().toNanos()) {
      throw Failures.unavailable("Waiting for all nodes to learn the primary of " + name);
    }
    Threads.sleep(hold);
    return choice.pipeline().callAll(requests, choice.primary().term());
  }

  @Override
  public List<HostAndPort> primaries() {
    return List.of(rollCall.confirm().primary().address());
  }

  @Override
  public void close() {
    sentinels.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If no Sentinel answers, the same are asked again.
  private CompletableFuture<Choice> poll() {
    Poll poll = new Poll(name, seeds, sentinels);
    poll.members().thenAccept(this::remember);
    poll.start(known);
    return poll.majority().thenApply(this::choose);
  }

  private Choice choose(Primary primary) {
    long now = System.nanoTime();
    if (chosen == null || !chosen.primary().equals(primary)) {
      if (chosen != null) {
        servers.countEpochChange();
      }
      chosen = new Choice(primary, servers.to(primary.address()), now + RollCall.HOLD_NANOS);
    } else if (now - chosen.usableFrom() > 0) {
      // Not at the switch, which would fail the steps that had rightly begun on the old primary.
      servers.keepOnly(List.of(primary.address()));
    }
    return chosen;
  }

  private void remember(Set<HostAndPort> members) {
    known = members;
    sentinels.keepOnly(members);
  }
}
