package dev.freshet.spi;

import org.jspecify.annotations.Nullable;

/**
 * What the protocol needs to hear about one database connection, from checkout to close. A driver
 * wrapper reports the events; the protocol decides what they mean for reads and invalidations on
 * the thread that last used the connection.
 *
 * <p>Like a connection, a session is used by one thread at a time.
 */
public interface Session {
  /** How a commit ended. */
  enum Outcome {
    /** It took effect. */
    COMMITTED,
    /** It certainly did not take effect, and never will. */
    ROLLED_BACK,
    /** It may have taken effect, or still may. */
    UNKNOWN
  }

  /** A commit whose keys have been opened. */
  interface Commit {
    /**
     * Closes the keys and waits until no node can serve their old values. Call it exactly once.
     * Never throws.
     */
    void finish(Outcome outcome);
  }

  /**
   * Says whether statements now collect in a transaction, rather than each committing itself. A
   * session starts outside one. While this is true, each commit or rollback begins the next.
   */
  void inTransaction(boolean inTransaction);

  /** Call before each statement: the transaction's view of the database may begin with it. */
  void beforeStatement();

  /**
   * Call, after {@link #beforeStatement}, before each statement that may change data or see
   * uncommitted data. Outside a transaction, go on to surround the statement with {@link
   * #beforeCommit} and {@link Commit#finish}.
   */
  void beforeWrite();

  /**
   * Says that this thread may have read data that is not committed, because it reads uncommitted
   * data or is undoing writes of its own. A load that is running on it stores nothing.
   */
  void sawUncommitted();

  /** Returns a marker for {@link #rolledBackTo}. */
  int savepoint();

  /** Forgets the invalidations made since the savepoint. */
  void rolledBackTo(int savepoint);

  /**
   * Opens the transaction's keys. Call it just before the commit, explicit or implied.
   *
   * @param outbox the outbox as reached through this very connection, so that a writer never needs
   *     a second one, or null if there is none. During this call, rows join the transaction; during
   *     {@link Commit#finish}, each call must commit by itself.
   * @throws dev.freshet.error.WriteRefusedException if the caller must roll back instead
   */
  Commit beforeCommit(@Nullable Outbox outbox);

  /** Forgets the transaction's invalidations. */
  void rolledBack();

  /** Ends the session. Report the end of any open transaction first. */
  void close();
}
