package dev.freshet.behind;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queued writes of one cache or counter, from all nodes. Each call asks the store. */
public interface Backlog<K> {
  /**
   * How many keys are queued.
   *
   * @param waiting in line for the database
   * @param retrying rejected by it, and to be tried again
   * @param held written, and kept to be written again in case a lost flusher overwrites them
   * @param dead dead letters
   * @param oldest how long the first in line has waited
   */
  record Stats(long waiting, long retrying, long held, long dead, Duration oldest) {}

  /**
   * A write that was acknowledged but that the database kept rejecting, or that cannot be decoded.
   * Reads see it until it is replayed, replaced or discarded.
   *
   * @param key null if it cannot be decoded
   * @param entry the key's name in the store
   * @param change the value as JSON, a counter's delta, or "remove"
   */
  record DeadLetter<K>(@Nullable K key, String entry, String change, String reason) {}

  /** The backlog now. */
  Stats stats();

  /** Up to {@code limit} dead letters, oldest first. */
  List<DeadLetter<K>> deadLetters(int limit);

  /** Puts a dead letter back in line. Returns false if it is none any more. */
  boolean replay(DeadLetter<K> letter);

  /**
   * Gives up the key's dead letter for good, so that reads see the database again. Returns false if
   * there is none any more.
   */
  boolean discard(DeadLetter<K> letter);
}
