package dev.freshet;

import org.jspecify.annotations.Nullable;

/**
 * An {@link Action} with a result.
 *
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface Call<T extends @Nullable Object, X extends Exception> {
  /** Makes the change, and commits it unless a transaction on a wrapped DataSource is open. */
  T call() throws X;
}
