package dev.freshet.testkit.races;

/**
 * How an application reads and writes one row through a cache, as plain sequential code. Each node
 * of each run gets an instance of its own, so its fields stand for process memory.
 *
 * <p>It must be deterministic: no threads, locks, clocks, randomness or mutable static state. Let a
 * {@link FaultException} through wherever the real code would.
 */
public interface Policy {
  /** Returns the row, for a key that is the row's own or is derived from it. */
  Row read(ModelNode node, String key);

  /** Gives the row a new value. Returning acknowledges the write. The key is the row's own. */
  void write(ModelNode node, String key, int value);
}
