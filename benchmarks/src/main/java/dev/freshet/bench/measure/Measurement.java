package dev.freshet.bench.measure;

import java.util.Map;

/**
 * A way to measure. Implementations have a public constructor without arguments, so that another
 * JVM can make one.
 */
public interface Measurement {
  /** Measures in the calling JVM, unless {@link #forksItself}. */
  Map<Metric, Double> measure(Trial trial) throws Exception;

  /** Whether {@link #measure} starts a JVM of its own, as JMH does. */
  default boolean forksItself() {
    return false;
  }
}
