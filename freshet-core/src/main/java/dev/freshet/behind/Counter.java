package dev.freshet.behind;

/**
 * Counts, such as views or likes, that change too often to update a row each time. Deltas are
 * queued, summed, and added to the database in batches, each exactly once. Thread-safe.
 */
public interface Counter<K> {
  /** The largest delta, in either direction. */
  long MAX_DELTA = 1_000_000_000_000L;

  /**
   * Returns once the delta is queued.
   *
   * @throws dev.freshet.error.WriteRefusedException if the store is unreachable; nothing changed
   * @throws dev.freshet.error.OverloadedException if the queue stays full; nothing changed
   * @throws dev.freshet.error.WriteInDoubtException if the delta may or may not count
   */
  void add(K key, long delta);

  /** The total, with every delta whose {@link #add} has returned, on any node. */
  long get(K key);

  /**
   * Waits until each delta added so far is in the database, or in a dead letter.
   *
   * @throws dev.freshet.error.FreshetException if that takes longer than the flush timeout
   */
  void flush();

  /** The deltas that the database lacks. */
  Backlog<K> backlog();
}
