package dev.freshet.testkit.races;

/**
 * One thing that can go wrong. Each is explored alone, so that it gets the blame for what it
 * causes: writers may always be held up between steps, but readers only in {@link #SLOW_READER}.
 */
public enum Hazard {
  /** A reader may stall between any two of its steps, while a write goes by. */
  SLOW_READER("slow reader", "A reader may stall between any two steps while a write goes by."),
  /** Two nodes write the row at once. */
  TWO_WRITERS("two writers", "Two nodes write the row at once."),
  /** The database refuses the commit. */
  ROLLBACK("rollback", "The database refuses the commit and rolls the write back."),
  /** The writer's process may die before any step. */
  CRASH("crash", "The writer may die at any step, as between its commit and its delete."),
  /** The writer may be cut off from the cache before any command, for the length of a stall. */
  FAILED_DELETE("failed delete", "The writer may lose the cache for a while, so commands fail."),
  /** Loads go to a replica that is one stall behind. */
  LAGGING_REPLICA("lagging replica", "Loads go to a replica that is behind the primary."),
  /** The reader is in a transaction whose snapshot may be older than the write. */
  OLD_SNAPSHOT(
      "old snapshot", "The reader's transaction may have a snapshot from before the write."),
  /** Any one entry may be evicted, among a writer and a reader or among two writers. */
  EVICTION("eviction", "Any one entry may be evicted, among a writer and a reader or two writers."),
  /** Readers ask for a second key that is built from the row, and which the writer is not given. */
  DERIVED_KEY(
      "derived key",
      "Readers ask for a list built from the row; the writer knows only the row's key.");

  private final String title;
  private final String description;

  Hazard(String title, String description) {
    this.title = title;
    this.description = description;
  }

  /** Its name in plain words. */
  public String title() {
    return title;
  }

  /** What happens, in one sentence. */
  public String description() {
    return description;
  }

  /** Whether it is a fault that may or may not strike in a run, rather than part of every run. */
  boolean isFault() {
    return this == CRASH || this == FAILED_DELETE || this == EVICTION;
  }
}
