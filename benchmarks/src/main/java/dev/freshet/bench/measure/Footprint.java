package dev.freshet.bench.measure;

import java.net.URI;
import java.util.Map;
import java.util.Objects;
import redis.clients.jedis.Jedis;

/** How much Redis's memory grows for each cached row: key, value, expiry and all bookkeeping. */
public final class Footprint implements Measurement {
  @Override
  public Map<Metric, Double> measure(Trial trial) {
    try (Jedis redis = new Jedis(URI.create(trial.redisUri()))) {
      long before = usedMemory(redis);
      try (Deployment deployment = Deployment.open(trial)) {
        deployment.fillCompletely();
      }
      // Read once the nodes have closed, to leave their connections' buffers out.
      double growth = (double) (usedMemory(redis) - before);
      return Map.of(Metric.REDIS_BYTES_PER_ENTRY, growth / trial.workload().keys());
    }
  }

  private static long usedMemory(Jedis redis) {
    return (Long) Objects.requireNonNull(redis.memoryStats().get("total.allocated"));
  }
}
