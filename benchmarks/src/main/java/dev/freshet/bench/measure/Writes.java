package dev.freshet.bench.measure;

import dev.freshet.bench.contender.Node;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;

/**
 * How long a write takes with no other writer. The first node writes. Any others keep reading a key
 * that it does not write, which makes them busy without taking a core.
 */
public final class Writes implements Measurement {
  private static final Duration READ_PERIOD = Duration.ofNanos(500_000);

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    try (Deployment deployment = Deployment.open(trial)) {
      int keys = trial.workload().keys();
      Pacer readers =
          Pacer.start(
              trial.workload().nodes() - 1,
              READ_PERIOD,
              reader -> deployment.nodeOf(reader + 1).read(keys - 1L));
      try {
        write(deployment.nodeOf(0), keys - 1, trial.warmUpMillis());
        Idleness.await();
        double[] millis = write(deployment.nodeOf(0), keys - 1, trial.measureMillis());
        Arrays.sort(millis);
        return Map.of(
            Metric.MEDIAN_WRITE_MILLIS, millis[millis.length / 2],
            Metric.SLOW_WRITE_MILLIS, millis[millis.length * 99 / 100]);
      } finally {
        readers.stop();
      }
    }
  }

  private static double[] write(Node node, int keys, long millis) {
    DoubleStream.Builder times = DoubleStream.builder();
    long now = System.nanoTime();
    long end = now + TimeUnit.MILLISECONDS.toNanos(millis);
    for (long id = 0; now <= end; id++) {
      long start = now;
      node.write(id % keys);
      now = System.nanoTime();
      times.add((now - start) / 1e6);
    }
    return times.build().toArray();
  }
}
