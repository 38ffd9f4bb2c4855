package dev.freshet.spi;

import java.util.List;

/** The queues of one namespace. A {@link Store} that can keep them implements this too. */
public interface Queues {
  /**
   * What a change must have reached, beyond the server's own memory and log, to be acknowledged.
   *
   * @param replicas how many replicas must have it
   * @param fsync whether the server, and those replicas, must have forced it to disk
   */
  record Confirmation(int replicas, boolean fsync) {
    /** The server's answer is enough. */
    public static final Confirmation NONE = new Confirmation(0, false);
  }

  /**
   * Returns a queue, which is empty if it was never used. Does no I/O.
   *
   * @param name the cache's name as it stands in its entries' keys
   */
  WriteQueue queue(String name, Confirmation confirmation);

  /** The names of the queues that were ever {@linkplain WriteQueue#register registered}, sorted. */
  List<String> queueNames();
}
