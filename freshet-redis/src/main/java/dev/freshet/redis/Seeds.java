package dev.freshet.redis;

import dev.freshet.redis.Request.Query;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** The servers of a plain URI. The first to answer shows whether they are a Cluster. */
final class Seeds implements Topology {
  private final List<HostAndPort> seeds;
  private final Pipelines pipelines;
  private final Threads threads;
  private volatile @Nullable Topology found;

  Seeds(List<HostAndPort> seeds, Pipelines pipelines, Threads threads) {
    this.seeds = seeds;
    this.pipelines = pipelines;
    this.threads = threads;
  }

  @Override
  public List<Reply> run(List<? extends Request> requests) {
    return topology().run(requests);
  }

  @Override
  public boolean isSharded() {
    return topology().isSharded();
  }

  @Override
  public List<HostAndPort> primaries() {
    return topology().primaries();
  }

  private Topology topology() {
    Topology known = found;
    return known != null ? known : Failures.await(askAll());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every outcome reaches the returned future.
  private CompletableFuture<Topology> askAll() {
    CompletableFuture<Topology> first = new CompletableFuture<>();
    AtomicInteger left = new AtomicInteger(seeds.size());
    for (HostAndPort seed : seeds) {
      pipelines
          .ask(seed, Query.PROBE)
          .thenCompose(reply -> reply.server().inCluster() ? cluster(seed) : standalone(seed))
          .whenComplete(
              (topology, failure) -> {
                if (failure == null) {
                  first.complete(adopt(topology));
                } else if (left.decrementAndGet() == 0) {
                  first.completeExceptionally(failure);
                }
              });
    }
    return first;
  }

  private CompletableFuture<Topology> cluster(HostAndPort seed) {
    return pipelines
        .ask(seed, SlotMap.QUERY)
        .thenApply(slots -> new Cluster(seeds, SlotMap.parse(seed, slots), pipelines, threads));
  }

  private CompletableFuture<Topology> standalone(HostAndPort seed) {
    if (seeds.size() > 1) {
      throw Failures.misconfigured(
          Failures.at(seed) + " is not in a Cluster. Name one server, or use redis-sentinel://.");
    }
    return CompletableFuture.completedFuture(new Standalone(pipelines.to(seed), List.of(seed)));
  }

  private record Standalone(Pipeline pipeline, List<HostAndPort> primaries) implements Topology {
    @Override
    public List<Reply> run(List<? extends Request> requests) {
      return pipeline.callAll(requests, 0);
    }
  }

  private synchronized Topology adopt(Topology topology) {
    Topology first = found == null ? topology : found;
    found = first;
    return first;
  }
}
