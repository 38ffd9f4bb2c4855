package dev.freshet.bench.measure;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import redis.clients.jedis.Jedis;

/**
 * Invalidating a tag that every entry carries, against writing one key. There is one node, so that
 * no wait for others hides the work.
 */
public final class TagWipe implements Measurement {
  private static final String TAG = "everything";
  private static final int BATCH = 500;
  private static final int WRITES = 1_001;
  private static final int SAMPLES = 10_000;

  @Override
  public boolean freshetOnly() {
    return true;
  }

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    int keys = trial.workload().keys();
    try (Freshet freshet = Freshet.connect(trial.redisUri());
        Jedis redis = new Jedis(URI.create(trial.redisUri()))) {
      Cache<Long, Long> cache =
          freshet
              .cache("id", Long.class, Long.class)
              .nearSize(trial.workload().nearSize())
              .keyTags(id -> List.of(TAG))
              .bulkLoader(ids -> ids.stream().collect(toMap(identity(), identity())))
              .build(id -> id);
      Deployment.inBatches(keys, BATCH, cache::getAll);
      int stride = Math.max(1, keys / SAMPLES);
      List<Long> sample =
          LongStream.iterate(0, id -> id < keys, id -> id + stride).boxed().toList();
      if (redis.dbSize() < keys || misses(cache, sample) > 0) {
        throw new IllegalStateException("Redis does not hold every entry.");
      }

      Idleness.await();
      double[] writes = new double[WRITES];
      for (int i = 0; i < WRITES; i++) {
        long other = (long) keys + i;
        freshet.invalidateTag(
            "unused:" + i); // Warms the code: the real tag can be timed only once.
        writes[i] = millis(() -> cache.write(other, () -> {}));
      }
      double wipe = millis(() -> freshet.invalidateTag(TAG));

      long misses = misses(cache, sample);
      if (misses != sample.size()) {
        throw new IllegalStateException(sample.size() - misses + " entries outlived their tag.");
      }
      Arrays.sort(writes);
      return Map.of(
          Metric.TAG_MILLIS,
          wipe,
          Metric.MEDIAN_WRITE_MILLIS,
          writes[WRITES / 2],
          Metric.SLOW_WRITE_MILLIS,
          writes[WRITES * 99 / 100],
          Metric.MISSES_AFTERWARDS,
          (double) misses);
    }
  }

  private static long misses(Cache<Long, Long> cache, List<Long> ids) {
    long before = cache.stats().misses();
    for (int from = 0; from < ids.size(); from += BATCH) {
      cache.getAll(ids.subList(from, Math.min(from + BATCH, ids.size())));
    }
    return cache.stats().misses() - before;
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
