package dev.freshet.bench.data;

import java.util.Random;

/** A cached record. Each write raises its version by one. */
public record Row(
    long id, long version, String name, int category, long priceCents, String description) {
  /** The size of a row as JSON, unless a workload chooses another. */
  public static final int USUAL_BYTES = 250;

  /** The size as JSON with an empty description. */
  public static final int FEWEST_BYTES = 100;

  private static final String DESCRIPTION = description(USUAL_BYTES);

  /** Returns the row with this id as it is after {@code version} writes. */
  public static Row of(long id, long version) {
    return of(id, version, DESCRIPTION);
  }

  static Row of(long id, long version, String description) {
    return new Row(id, version, "Product " + id, (int) (id % 100), 1000 + id % 9000, description);
  }

  /** Letters that bring a row to this size. Random, so that compression gets no easy win. */
  static String description(int rowBytes) {
    return new String(
        new Random(1).ints(rowBytes - FEWEST_BYTES, 'a', 'z' + 1).toArray(),
        0,
        rowBytes - FEWEST_BYTES);
  }
}
