package dev.freshet.bench.measure;

import java.util.List;
import java.util.Map;

/**
 * A way to measure. Implementations have a public constructor without arguments, so that another
 * JVM can make one.
 */
public interface Measurement {
  /** Measures in the calling JVM, unless {@link #forksItself}. */
  Map<Metric, Double> measure(Trial trial) throws Exception;

  /** Arguments for the trial's Redis, which by default persists nothing. */
  default List<String> redisArguments() {
    return List.of();
  }

  /** Settings for the trial's PostgreSQL, which by default runs without fsync. */
  default List<String> postgresSettings() {
    return List.of();
  }

  /** Whether it sets Freshet up for itself, and so can measure no other contender. */
  default boolean freshetOnly() {
    return false;
  }

  /** Whether {@link #measure} starts a JVM of its own, as JMH does. */
  default boolean forksItself() {
    return false;
  }
}
