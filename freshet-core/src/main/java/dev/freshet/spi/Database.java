package dev.freshet.spi;

/** Where a database integration joins a node. */
public interface Database {
  /** Starts watching one connection. */
  Session openSession();

  /** The namespace, which an outbox uses to keep its rows apart from other applications'. */
  String namespace();

  /** Whether other nodes may share the store. If not, there is no use for an outbox. */
  boolean isShared();

  /**
   * Delivers what is in the outbox, and polls it from then on.
   *
   * @param outbox takes a connection of its own for each call
   * @param everyWrite whether healthy writes get rows too
   */
  void useOutbox(Outbox outbox, boolean everyWrite);
}
