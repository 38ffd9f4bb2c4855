package dev.freshet.redis;

import dev.freshet.redis.Request.Query;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * What is known of a Cluster: who owns each slot, and which nodes are down. The map is refreshed in
 * the background, and only when a step has shown a reason to.
 *
 * <p>A writer that meets a dead shard stops using the store, and its writes return undelivered.
 * Other nodes must stop serving by then, even those whose reads never go near that shard. So
 * reading requires every primary to have answered lately, and a failure is reported only once such
 * answers have run out everywhere.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks handle every outcome.
final class Shards {
  private static final Duration RETRY = Duration.ofMillis(50);

  /** The Cluster's epoch rises as an election starts, before any map shows the winner. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  /** Until the last roll call has run out, and then the longest window of the last sync. */
  private static final long NOTICE_NANOS = RollCall.HOLD_NANOS + Duration.ofMillis(51).toNanos();

  private final RollCall<Boolean> rollCall = new RollCall<>(this::probeAll);
  private final List<HostAndPort> seeds;
  private final Pipelines pipelines;
  private final Threads threads;
  private final Map<HostAndPort, StoreException> down = new ConcurrentHashMap<>();
  private final AtomicBoolean refreshing = new AtomicBoolean();
  private volatile SlotMap slots;
  private volatile long othersKnowAt = System.nanoTime();
  private volatile long unsettledUntil = System.nanoTime();

  /** Belongs to the refresh in progress. */
  private int refreshes;

  Shards(List<HostAndPort> seeds, SlotMap slots, Pipelines pipelines, Threads threads) {
    this.seeds = seeds;
    this.slots = slots;
    this.pipelines = pipelines;
    this.threads = threads;
  }

  List<HostAndPort> primaries() {
    return List.copyOf(slots.primaries());
  }

  HostAndPort owner(int slot) {
    HostAndPort owner = slots.owner(slot);
    if (owner == null) {
      refresh();
      throw Failures.unavailable("No node of the Cluster serves slot " + slot);
    }
    return owner;
  }

  /** The failure that steps for a node get at once, until a probe finds it well. */
  @Nullable StoreException whyDown(HostAndPort node) {
    return down.get(node);
  }

  void moved(int slot, HostAndPort owner) {
    slots.moved(slot, owner);
    refresh();
  }

  /** Any shard can bring news of a failover that the deposed primary has not heard of. */
  void heard(ServerState node) {
    long now = System.nanoTime();
    if (node.clusterEpoch() > slots.clusterEpoch()) {
      unsettledUntil = now + SETTLING.toNanos();
    }
    if (unsettledUntil - now > 0) {
      refresh();
    }
  }

  void failed(HostAndPort node, StoreException failure) {
    if (failure.kind() != StoreException.Kind.UNAVAILABLE || down.containsKey(node)) {
      return;
    }
    // First, so that a step that finds the node down also finds how long to wait.
    othersKnowAt = System.nanoTime() + NOTICE_NANOS;
    if (down.putIfAbsent(node, failure) == null) {
      probeUntilUp(node);
    }
  }

  /** Fails unless every primary has answered lately. */
  void requireAllUp() {
    down.forEach(
        (node, failure) -> {
          if (slots.primaries().contains(node)) {
            throw Failures.anew(failure);
          }
        });
    rollCall.confirm();
  }

  /** Call before reporting a failure. It waits only in the first moments of a node's outage. */
  void waitUntilOthersKnow() {
    Threads.sleep(othersKnowAt - System.nanoTime());
  }

  private CompletableFuture<Boolean> probeAll() {
    CompletableFuture<?>[] probes =
        slots.primaries().stream()
            .map(
                node ->
                    probe(node)
                        .whenComplete(
                            (unused, failure) -> {
                              if (failure != null) {
                                failed(node, Failures.unwrap(failure));
                              }
                            }))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(probes).thenApply(unused -> true);
  }

  private CompletableFuture<Void> probe(HostAndPort node) {
    return pipelines
        .ask(node, Query.PROBE)
        .thenAccept(
            reply -> {
              heard(reply.server());
              if (reply.server().clusterIsDown()) {
                throw Failures.unavailable(Failures.at(node) + " says that its Cluster is down");
              }
            });
  }

  private void probeUntilUp(HostAndPort node) {
    refresh();
    probe(node)
        .whenComplete(
            (unused, failure) -> {
              if (failure == null || !slots.primaries().contains(node)) {
                down.remove(node);
              } else {
                down.put(node, Failures.unwrap(failure));
                threads.later(RETRY, () -> probeUntilUp(node));
              }
            });
  }

  private void refresh() {
    if (!refreshing.compareAndSet(false, true)) {
      return;
    }
    HostAndPort node = nextToAsk();
    pipelines
        .ask(node, SlotMap.QUERY)
        .thenAccept(reply -> adopt(SlotMap.parse(node, reply)))
        .whenComplete((unused, failure) -> threads.later(RETRY, () -> refreshing.set(false)));
  }

  /** Nodes take turns, so one that is hung or behind the times cannot hold the map back. */
  private HostAndPort nextToAsk() {
    List<HostAndPort> nodes = new ArrayList<>(slots.nodes());
    nodes.addAll(seeds);
    nodes.removeIf(down::containsKey);
    List<HostAndPort> candidates = nodes.isEmpty() ? seeds : nodes;
    return candidates.get(Math.floorMod(refreshes++, candidates.size()));
  }

  private void adopt(SlotMap next) {
    SlotMap last = slots;
    // An older map leads back to a deposed primary. With all down it may be a new Cluster's.
    if (next.nodes().isEmpty() || (next.clusterEpoch() < last.clusterEpoch() && !allDown(last))) {
      return;
    }
    slots = next;
    if (!next.primaries().containsAll(last.primaries())) {
      pipelines.countEpochChange();
    }
    if (!next.nodes().containsAll(last.nodes())) {
      Set<HostAndPort> inUse = new HashSet<>(next.nodes());
      inUse.addAll(seeds);
      pipelines.keepOnly(inUse);
    }
  }

  private boolean allDown(SlotMap map) {
    return down.keySet().containsAll(map.primaries());
  }
}
