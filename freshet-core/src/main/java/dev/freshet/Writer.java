package dev.freshet;

import java.util.Collection;
import java.util.Map;

/**
 * Changes rows in the database, for {@link CacheBuilder#writeThrough} and {@link
 * CacheBuilder#writeBehind}. Each call commits what it wrote, unless it runs inside its caller's
 * transaction. Implementations must be thread-safe.
 *
 * <p>Write-behind may hand over the same write again, so both methods must be idempotent. Let an
 * {@link java.sql.SQLException} through, or keep it as a cause: it tells a bad row from an outage.
 */
public interface Writer<K, V> {
  /** Inserts the key's row, or replaces it. */
  void put(K key, V value) throws Exception;

  /** Deletes the key's row, if there is one. */
  void remove(K key) throws Exception;

  /** Like {@link #put} for many rows. Override it to send them as one batch. */
  default void putAll(Map<K, V> rows) throws Exception {
    for (Map.Entry<K, V> row : rows.entrySet()) {
      put(row.getKey(), row.getValue());
    }
  }

  /** Like {@link #remove} for many rows. Override it to send them as one batch. */
  default void removeAll(Collection<K> keys) throws Exception {
    for (K key : keys) {
      remove(key);
    }
  }
}
