package dev.freshet;

import org.jspecify.annotations.Nullable;

/**
 * Reads one row from the database.
 *
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface Loader<K, V, X extends Exception> {
  /** Returns the key's value, or null if there is none. */
  @Nullable V load(K key) throws X;
}
