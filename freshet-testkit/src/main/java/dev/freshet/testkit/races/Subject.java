package dev.freshet.testkit.races;

import dev.freshet.testkit.schedule.Host;

/** What one run explores: a cache, and nodes that use it. */
interface Subject {
  /** The key of the row. */
  String ROW_KEY = "price";

  /** The key of a list that is built from the row. */
  String DERIVED_KEY = "list";

  /** One process. */
  interface Node {
    int read(String key);

    void write(int value);

    /** Runs the body as one transaction, whose first statement takes a snapshot. */
    default void inTransaction(Runnable body) {
      body.run();
    }
  }

  Node start(Host host);

  /** After this many nanoseconds, every entry that will ever expire has. */
  long longestTtl();

  String describeCache();
}
