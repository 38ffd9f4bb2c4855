package dev.freshet.testkit.history;

/**
 * One record of a history.
 *
 * @param operation the workload's own number for the kind of call, which only reports use
 * @param start taken before the call began
 * @param end taken after what the kind describes had happened
 */
public record Event(Kind kind, short operation, int row, long version, long start, long end) {
  /** What happened. */
  public enum Kind {
    /** A read returned the version. */
    READ,
    /** A write has chosen the version, and may or may not have committed it. */
    WRITING,
    /** A write has committed the version and returned. */
    WROTE
  }
}
