package dev.freshet.testkit.races;

/**
 * The model's one row. It starts at 10, and the writers write 20 and 30.
 *
 * @param version raised by the database on each update
 */
public record Row(int value, long version) {
  /** The value alone, as timelines show it. */
  @Override
  public String toString() {
    return Integer.toString(value);
  }
}
