package dev.freshet.bench.measure;

import java.util.Locale;

/** The figures that a trial can report, in the order of a table's columns. */
public enum Metric {
  OPERATIONS_PER_SECOND("Operations/s", "%,.0f"),
  REDIS_BYTES_PER_ENTRY("Redis bytes per entry", "%,.0f"),
  STALE_READS("Stale reads", "%,.0f"),
  STALE_PERCENT("Stale share", "%.3f%%"),
  BYTES_PER_READ("Bytes allocated per read", "%,.1f"),
  LOADS_PER_THOUSAND_READS("Loads per 1,000 reads", "%,.1f"),
  WRITE_MILLIS("Mean write, ms", "%,.1f"),
  ROWS_PUT_PER_SECOND("Rows into the database/s", "%,.0f");

  private final String heading;
  private final String pattern;

  Metric(String heading, String pattern) {
    this.heading = heading;
    this.pattern = pattern;
  }

  public String heading() {
    return heading;
  }

  public String format(double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
