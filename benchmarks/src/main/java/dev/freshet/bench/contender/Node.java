package dev.freshet.bench.contender;

import dev.freshet.bench.data.Row;

/** One application node's cache, with its own connections and its own near tier. Thread-safe. */
public interface Node extends AutoCloseable {
  /** Returns the row from the cache, or loads and caches it. */
  Row read(Long id);

  /** Updates the row in the database, invalidates it, and returns its new version. */
  long write(Long id);

  @Override
  void close();
}
