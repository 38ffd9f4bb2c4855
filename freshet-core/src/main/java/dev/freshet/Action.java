package dev.freshet;

/**
 * Changes the database.
 *
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface Action<X extends Exception> {
  /** Makes the change, and commits it unless a transaction on a wrapped DataSource is open. */
  void run() throws X;
}
