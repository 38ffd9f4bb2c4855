package dev.freshet.bench.contender;

import dev.freshet.bench.data.Row;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One application node's cache, with its own connections and its own near tier. Thread-safe. */
public interface Node extends AutoCloseable {
  /** Returns the row from the cache, or loads and caches it. */
  Row read(Long id);

  /** Returns the rows in any order, by the cache's bulk call if it has one. */
  default List<Row> readAll(Set<Long> ids) {
    return ids.stream().map(this::read).toList();
  }

  /** Like {@link #read}, without blocking on a hit if the cache can do that. */
  default CompletableFuture<Row> readAsync(Long id) {
    return CompletableFuture.completedFuture(read(id));
  }

  /** Updates the row in the database, invalidates it, and returns its new version. */
  long write(Long id);

  @Override
  void close();
}
