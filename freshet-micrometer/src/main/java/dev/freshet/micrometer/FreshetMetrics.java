package dev.freshet.micrometer;

import static java.util.Objects.requireNonNull;

import dev.freshet.Freshet;
import dev.freshet.Integration;
import dev.freshet.behind.Backlog;
import dev.freshet.monitor.CacheStats;
import dev.freshet.monitor.NodeStats;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Function;

/**
 * Publishes a node's statistics, and those of every cache that it has or will have. Meters read the
 * node's own counters when they are scraped, so they add nothing to a read.
 */
public final class FreshetMetrics implements MeterBinder {
  private final Freshet freshet;
  private final Function<String, Tags> cacheTags;

  /** Tags each cache's meters with {@code cache}, its name. */
  public FreshetMetrics(Freshet freshet) {
    this(freshet, name -> Tags.empty());
  }

  /** Also gives each cache's meters the tags that the function returns for its name. */
  public FreshetMetrics(Freshet freshet, Function<String, Tags> cacheTags) {
    this.freshet = requireNonNull(freshet, "freshet");
    this.cacheTags = requireNonNull(cacheTags, "cacheTags");
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    bindNode(new Meters<>(registry, Tags.empty(), freshet, freshet::stats));
    var hooks = new Integration(freshet);
    hooks.observeCaches(
        (name, stats) -> bindCache(new Meters<>(registry, tags(name), freshet, stats)));
    hooks.observeBacklogs(
        (name, backlog) ->
            bindBacklog(new Meters<>(registry, tags(name), freshet, backlog::stats)));
  }

  private Tags tags(String cache) {
    return cacheTags.apply(cache).and("cache", cache);
  }

  /** These ask the store, and are NaN while it is unreachable. */
  private static void bindBacklog(Meters<Backlog.Stats> queue) {
    queue.time(
        "freshet.behind.lag", "How long the oldest queued write has waited", Backlog.Stats::oldest);
    queue.gauge(
        "freshet.behind.queued", "Keys in line for the database", s -> s.waiting() + s.retrying());
    queue.gauge("freshet.behind.dead", "Dead letters", Backlog.Stats::dead);
  }

  private static void bindNode(Meters<NodeStats> node) {
    node.gauge("freshet.store.up", "Whether reads use the cache", s -> s.storeInUse() ? 1 : 0);
    node.counter("freshet.store.outages", "Times that the store was lost", NodeStats::outages);
    node.counter("freshet.syncs", "Reads of the log", NodeStats::syncs);
    node.timer(
        "freshet.write.wait",
        "Writes, and their waits for other nodes",
        NodeStats::writes,
        NodeStats::writeWait);
    node.counter(
        "freshet.writes.degraded",
        "Writes that could not tell the store",
        NodeStats::degradedWrites);
    node.gauge("freshet.owed", "Keys that have yet to reach the store", NodeStats::owedKeys);
    node.counter("freshet.outbox.delivered", "Outbox rows delivered", NodeStats::outboxDelivered);
    node.time("freshet.outbox.lag", "Time since the outbox was last emptied", NodeStats::outboxLag);
  }

  private static void bindCache(Meters<CacheStats> cache) {
    cache
        .with("result", "hit")
        .counter("cache.gets", "Keys read", s -> s.nearHits() + s.storeHits());
    cache.with("result", "miss").counter("cache.gets", "Keys read", CacheStats::misses);
    cache.gauge("cache.size", "Entries in process memory", CacheStats::nearEntries);
    cache
        .with("result", "success")
        .counter("cache.load", "Calls of a loader", s -> s.loads() - s.loadFailures());
    cache
        .with("result", "failure")
        .counter("cache.load", "Calls of a loader", CacheStats::loadFailures);
    cache.time("cache.load.duration", "Time spent in loaders", CacheStats::loadTime);
    cache.with("tier", "near").counter("freshet.hits", "Hits by tier", CacheStats::nearHits);
    cache.with("tier", "store").counter("freshet.hits", "Hits by tier", CacheStats::storeHits);
    cache.counter("freshet.audits", "Entries compared with their rows", CacheStats::audits);
    cache.counter("freshet.stale", "Entries that the audit found stale", CacheStats::staleFound);
    cache.counter(
        "freshet.marked", "Misses that met a write in progress", CacheStats::markedMisses);
    cache.counter(
        "freshet.not.cached", "Loaded values that could not be cached", CacheStats::notCached);
    cache.counter(
        "freshet.refreshes", "Entries loaded again before their expiry", CacheStats::refreshes);
    cache.counter(
        "freshet.expired.served",
        "Expired values served after a failed load",
        CacheStats::expiredServed);
  }
}
