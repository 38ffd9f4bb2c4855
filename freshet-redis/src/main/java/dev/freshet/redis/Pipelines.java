package dev.freshet.redis;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import redis.clients.jedis.HostAndPort;

/** A pipeline for each server of one kind that is in use, and their watchdog. */
final class Pipelines {
  private final Access access;
  private final Threads threads;
  private final Map<HostAndPort, Pipeline> byServer = new ConcurrentHashMap<>();
  private final AtomicLong epochChanges = new AtomicLong();
  private volatile boolean closed;

  Pipelines(Access access, Threads threads) {
    this.access = access;
    this.threads = threads;
    threads.every(
        access.timeout().dividedBy(WatchedSocket.TICKS_PER_TIMEOUT),
        () -> byServer.values().forEach(Pipeline::tick));
  }

  Pipeline to(HostAndPort server) {
    Pipeline pipeline = byServer.get(server);
    if (pipeline == null) {
      pipeline =
          byServer.computeIfAbsent(
              server,
              unused ->
                  new Pipeline(new Endpoint(server, access, this::countEpochChange), threads));
      if (closed) {
        pipeline.close();
      }
    }
    return pipeline;
  }

  /** Sends a query without blocking. */
  CompletableFuture<Reply> ask(HostAndPort server, Request.Query query) {
    Call call = Call.of(query);
    to(server).send(call);
    return call.reply();
  }

  /** Closes the pipelines to all other servers. */
  void keepOnly(Collection<HostAndPort> servers) {
    byServer.forEach(
        (server, pipeline) -> {
          if (!servers.contains(server) && byServer.remove(server, pipeline)) {
            pipeline.close();
          }
        });
  }

  Access access() {
    return access;
  }

  Duration timeout() {
    return access.timeout();
  }

  void countEpochChange() {
    epochChanges.incrementAndGet();
  }

  long epochChanges() {
    return epochChanges.get();
  }

  void close() {
    closed = true;
    keepOnly(List.of());
  }
}
