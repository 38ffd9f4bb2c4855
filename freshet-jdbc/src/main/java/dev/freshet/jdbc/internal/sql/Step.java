package dev.freshet.jdbc.internal.sql;

/**
 * What one statement may do.
 *
 * @param savepoint the name, in lower case, of the savepoint that it sets or uses; otherwise empty
 */
public record Step(Kind kind, String savepoint) {
  /** The kinds of statement. The first four leave the transaction's mode alone, mildest first. */
  public enum Kind {
    /** Certainly changes no data. */
    READ,
    /** May change data, all at once or not at all. */
    WRITE,
    /** Several statements that may change data: some can succeed while others fail. */
    WRITES,
    /** DDL, a procedure, or anything unknown: it may change data, and may commit. */
    OTHER,

    BEGIN,
    COMMIT,
    ROLLBACK,
    /** Hands the transaction to a two-phase commit, which ends at some later time. */
    PREPARE,
    SAVEPOINT,
    ROLLBACK_TO,
    RELEASE,
    AUTO_COMMIT_ON,
    AUTO_COMMIT_OFF,
    /** Asks for READ UNCOMMITTED. */
    DIRTY_READS;

    /** Whether this is one of the first four. */
    public boolean isData() {
      return compareTo(OTHER) <= 0;
    }
  }

  /** A step that names no savepoint. */
  public static Step of(Kind kind) {
    return new Step(kind, "");
  }
}
