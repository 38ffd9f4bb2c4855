package dev.freshet.testkit.races;

/**
 * What a run did wrong, from best to worst. A read is stale if it returns a value older than that
 * of a write that ended before the read began.
 */
public enum Verdict {
  /** None of the below. */
  SAFE("safe"),
  /** A read is stale, and the cache has recovered by the time that everything has settled. */
  STALE_FOR_A_MOMENT("stale for a moment"),
  /** Reads stay stale until an entry expires. */
  STALE_UNTIL_TTL("stale until the TTL"),
  /** Reads are still stale after every TTL has passed. */
  STALE_FOREVER("stale forever"),
  /** A read returns a value that is never committed, and whose write was not acknowledged. */
  SHOWS_UNCOMMITTED_DATA("shows uncommitted data"),
  /** The database ends up with a value from before a write that was acknowledged. */
  LOSES_DATA("loses data");

  private final String title;

  Verdict(String title) {
    this.title = title;
  }

  /** In plain words. */
  public String title() {
    return title;
  }
}
