package dev.freshet.bench.measure;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.Row;
import dev.freshet.servers.FaultyProxy;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * A read while Redis is unreachable, against the bare query. One thread runs the two in short
 * turns, so that both meet the same machine.
 */
public final class Outage implements Measurement {
  private static final int TURN = 100;

  private record Means(double bareMicros, double readMicros) {}

  @Override
  public boolean freshetOnly() {
    return true;
  }

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    try (Database database = Deployment.openDatabase(trial);
        FaultyProxy link = FaultyProxy.to(URI.create(trial.redisUri()).getPort());
        Freshet freshet = Freshet.connect(link.route(trial.redisUri()))) {
      Cache<Long, Row> cache =
          freshet.cache("product", Long.class, Row.class).build(database::load);
      cache.get(0L);
      link.drop();
      cache.get(1L); // Pays the timeout, and opens the breaker.

      int keys = trial.workload().keys();
      alternate(database, cache, keys, trial.warmUpMillis());
      Idleness.await();
      Means means = alternate(database, cache, keys, trial.measureMillis());
      if (freshet.stats().storeInUse() || cache.stats().hitRate() > 0) {
        throw new IllegalStateException("The breaker was not open: " + cache.stats());
      }
      return Map.of(
          Metric.TIMES_BARE_QUERY, means.readMicros() / means.bareMicros(),
          Metric.READ_MICROS, means.readMicros(),
          Metric.BARE_QUERY_MICROS, means.bareMicros());
    }
  }

  private static Means alternate(Database database, Cache<Long, Row> cache, int keys, long millis) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    long bare = 0;
    long read = 0;
    long calls = 0;
    do {
      bare += turn(database::load, calls, keys);
      read += turn(cache::get, calls + keys / 2, keys);
      calls += TURN;
    } while (System.nanoTime() < end);
    return new Means(bare / 1e3 / calls, read / 1e3 / calls);
  }

  private static long turn(LongConsumer read, long first, int keys) {
    long start = System.nanoTime();
    for (long id = first; id < first + TURN; id++) {
      read.accept(id % keys);
    }
    return System.nanoTime() - start;
  }
}
