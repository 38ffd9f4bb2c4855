package dev.freshet;

import java.util.List;
import java.util.Map;

/**
 * Reads many rows from the database at once.
 *
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface BulkLoader<K, V, X extends Exception> {
  /** Returns the values of these distinct keys. A key that it leaves out is absent. */
  Map<? extends K, ? extends V> loadAll(List<K> keys) throws X;
}
