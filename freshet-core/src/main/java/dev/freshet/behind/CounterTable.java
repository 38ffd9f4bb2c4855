package dev.freshet.behind;

import java.util.Map;

/** Where a {@link Counter} keeps its totals. Implementations must be thread-safe. */
public interface CounterTable<K> extends Fenced {
  /** A key's total, which is 0 if it has no row, and the last batch that the total includes. */
  record Total(long count, long lastBatch) {}

  /** Reads both numbers in one statement, so that they belong together. */
  Total read(String queue, K key) throws Exception;

  /**
   * Passes the fence and adds the deltas, of which there may be none, in one transaction.
   *
   * @return false, with nothing changed, if the fence was shut
   */
  boolean add(Fence fence, Map<K, Long> deltas) throws Exception;
}
