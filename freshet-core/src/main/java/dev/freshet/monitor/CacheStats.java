package dev.freshet.monitor;

import java.time.Duration;

/**
 * What one cache has done on this node since it was built. Each key read counts as one of the first
 * three.
 *
 * @param nearHits keys served from process memory
 * @param storeHits keys served from the store
 * @param misses keys that needed a load, their own or a shared one
 * @param markedMisses misses that met a write in progress
 * @param loads calls of a loader, failed ones, refreshes and audits included
 * @param loadFailures calls of a loader that threw
 * @param loadTime time spent in loaders
 * @param notCached loaded values that could not be cached, each with an {@link Event.NotCached}
 * @param refreshes entries loaded again before they expired
 * @param expiredServed expired values served because their load failed
 * @param audits entries that the audit has compared with their rows
 * @param staleFound entries that the audit found stale, each with an {@link Event.StaleEntry}
 * @param nearEntries roughly how many entries are in process memory now
 */
public record CacheStats(
    long nearHits,
    long storeHits,
    long misses,
    long markedMisses,
    long loads,
    long loadFailures,
    Duration loadTime,
    long notCached,
    long refreshes,
    long expiredServed,
    long audits,
    long staleFound,
    long nearEntries) {

  /** The share of keys served from either tier, or 1 before the first read. */
  public double hitRate() {
    long hits = nearHits + storeHits;
    return misses == 0 ? 1 : (double) hits / (hits + misses);
  }

  /** The sum of these and another cache's. */
  public CacheStats plus(CacheStats other) {
    return new CacheStats(
        nearHits + other.nearHits,
        storeHits + other.storeHits,
        misses + other.misses,
        markedMisses + other.markedMisses,
        loads + other.loads,
        loadFailures + other.loadFailures,
        loadTime.plus(other.loadTime),
        notCached + other.notCached,
        refreshes + other.refreshes,
        expiredServed + other.expiredServed,
        audits + other.audits,
        staleFound + other.staleFound,
        nearEntries + other.nearEntries);
  }
}
