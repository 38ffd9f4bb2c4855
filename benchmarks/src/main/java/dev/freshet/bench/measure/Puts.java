package dev.freshet.bench.measure;

import java.util.List;
import java.util.Map;

/**
 * {@link Traffic} that only writes, on servers that are equally durable: both log each write, and
 * either could lose about the last second in a power cut.
 */
public class Puts implements Measurement {
  /** Both servers force their log to disk before they acknowledge a write. */
  public static final class Forced extends Puts {
    @Override
    boolean forced() {
      return true;
    }
  }

  boolean forced() {
    return false;
  }

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    try (Deployment deployment = Deployment.open(trial)) {
      return new Traffic().drive(deployment, trial.warmUpMillis(), trial.measureMillis());
    }
  }

  @Override
  public List<String> redisArguments() {
    return List.of("--appendonly", "yes", "--appendfsync", forced() ? "always" : "everysec");
  }

  @Override
  public List<String> postgresSettings() {
    return List.of("fsync=on", "synchronous_commit=" + (forced() ? "on" : "off"));
  }
}
