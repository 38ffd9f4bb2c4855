package dev.freshet.bench.data;

/** A cached record of about 250 bytes as JSON. Each write raises its version by one. */
public record Row(
    long id, long version, String name, int category, long priceCents, String description) {
  private static final String DESCRIPTION = "A sturdy, useful thing. ".repeat(6) + "Buy now";

  /** Returns the row with this id as it is after {@code version} writes. */
  public static Row of(long id, long version) {
    return new Row(id, version, "Product " + id, (int) (id % 100), 1000 + id % 9000, DESCRIPTION);
  }
}
