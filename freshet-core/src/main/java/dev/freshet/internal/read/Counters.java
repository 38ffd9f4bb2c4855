package dev.freshet.internal.read;

import dev.freshet.monitor.CacheStats;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** The running totals behind {@link CacheStats}. */
final class Counters {
  final LongAdder nearHits = new LongAdder();
  final LongAdder storeHits = new LongAdder();
  final LongAdder misses = new LongAdder();
  final LongAdder markedMisses = new LongAdder();
  final LongAdder loads = new LongAdder();
  final LongAdder loadFailures = new LongAdder();
  final LongAdder loadNanos = new LongAdder();
  final LongAdder notCached = new LongAdder();
  final LongAdder refreshes = new LongAdder();
  final LongAdder expiredServed = new LongAdder();
  final LongAdder audits = new LongAdder();
  final LongAdder staleFound = new LongAdder();

  /** Counts keys that the near tier did not have, by what the store had. */
  void count(List<? extends Request<?, ?>> requests) {
    for (Request<?, ?> request : requests) {
      (request.found == Request.Found.VALUE ? storeHits : misses).increment();
      if (request.found == Request.Found.MARKED) {
        markedMisses.increment();
      }
    }
  }

  CacheStats snapshot(long nearEntries) {
    return new CacheStats(
        nearHits.sum(),
        storeHits.sum(),
        misses.sum(),
        markedMisses.sum(),
        loads.sum(),
        loadFailures.sum(),
        Duration.ofNanos(loadNanos.sum()),
        notCached.sum(),
        refreshes.sum(),
        expiredServed.sum(),
        audits.sum(),
        staleFound.sum(),
        nearEntries);
  }
}
