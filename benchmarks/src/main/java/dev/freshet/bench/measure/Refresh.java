package dev.freshet.bench.measure;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;

/** One hot key with a slow loader and refresh-ahead, read on two nodes across many expiries. */
public final class Refresh implements Measurement {
  private static final Duration LOAD = Duration.ofMillis(100);
  private static final Duration TTL = Duration.ofMillis(600);
  private static final int EXPIRIES = 20;
  private static final long KEY = 1;

  private final LongAdder loads = new LongAdder();
  private final LongAdder blocked = new LongAdder();
  private final LongSummaryStatistics readNanos = new LongSummaryStatistics();

  @Override
  public boolean freshetOnly() {
    return true;
  }

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    try (Freshet a = Freshet.connect(trial.redisUri());
        Freshet b = Freshet.connect(trial.redisUri())) {
      // The first refresh would otherwise race the loading of its classes.
      read(List.of(cache(a, "warm-up"), cache(b, "warm-up")), TTL, nanos -> {});
      Idleness.await();
      loads.reset();

      List<Cache<Long, Long>> caches = List.of(cache(a, "hot"), cache(b, "hot"));
      read(caches, TTL.multipliedBy(EXPIRIES), this::count);
      long misses = caches.stream().mapToLong(cache -> cache.stats().misses()).sum();
      return Map.of(
          Metric.BLOCKED_READS,
          blocked.doubleValue(),
          Metric.LATER_MISSES,
          misses - 1.0,
          Metric.LONGEST_READ_MILLIS,
          readNanos.getMax() / 1e6,
          Metric.LOADS,
          loads.doubleValue(),
          Metric.READS,
          (double) readNanos.getCount());
    }
  }

  private Cache<Long, Long> cache(Freshet node, String name) {
    return node.cache(name, Long.class, Long.class)
        .ttl(TTL)
        .refreshAhead()
        .build(
            id -> {
              loads.increment();
              Thread.sleep(LOAD.toMillis());
              return id;
            });
  }

  /** Waits for the first load, and then reads on each node once a millisecond. */
  private static void read(List<Cache<Long, Long>> caches, Duration time, LongConsumer timings)
      throws InterruptedException {
    caches.get(0).get(KEY);
    Pacer readers =
        Pacer.start(
            caches.size(),
            Duration.ofMillis(1),
            node -> {
              long start = System.nanoTime();
              caches.get(node).get(KEY);
              timings.accept(System.nanoTime() - start);
            });
    Thread.sleep(time.toMillis());
    readers.stop();
  }

  private synchronized void count(long nanos) {
    readNanos.accept(nanos);
    if (nanos >= LOAD.toNanos() / 2) {
      blocked.increment();
    }
  }
}
