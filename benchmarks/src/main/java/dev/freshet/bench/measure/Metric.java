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
  ROWS_PUT_PER_SECOND("Rows into the database/s", "%,.0f"),

  MEDIAN_LAG_MILLIS("Median lag, ms", "%,.1f"),
  SLOW_LAG_MILLIS("99th percentile lag, ms", "%,.1f"),
  ROWS_FOLLOWED_PER_SECOND("Rows followed/s", "%,.0f"),

  TAG_MILLIS("Invalidating the tag, ms", "%,.2f"),
  MEDIAN_WRITE_MILLIS("Median write, ms", "%,.2f"),
  SLOW_WRITE_MILLIS("99th percentile write, ms", "%,.2f"),
  MISSES_AFTERWARDS("Entries checked, all of them misses", "%,.0f"),

  FLEET_CORE_PERCENT("Share of a Redis core, 100 busy nodes at 10,000 writes/s", "%,.0f%%"),
  CPU_PER_SYNC("Redis CPU per sync, microseconds", "%,.1f"),
  SCRIPT_PER_SYNC("Of that, in the script", "%,.1f"),
  BYTES_PER_SYNC("Bytes sent per sync", "%,.0f"),
  SYNCS_PER_NODE("Syncs/s per node", "%,.0f"),
  RECORDS_PER_SECOND("Records/s in the log meanwhile", "%,.0f"),
  CPU_PER_WRITE("Redis CPU per write, microseconds", "%,.1f"),
  SCRIPT_PER_WRITE("Of that, in the scripts", "%,.1f"),
  WRITES_PER_SECOND("Writes/s meanwhile", "%,.0f"),

  TIMES_BARE_QUERY("Read / bare query", "%.2f"),
  READ_MICROS("Mean read, microseconds", "%,.1f"),
  BARE_QUERY_MICROS("Mean bare query, microseconds", "%,.1f"),

  BLOCKED_READS("Reads that took half a load or longer", "%,.0f"),
  LATER_MISSES("Misses after the first", "%,.0f"),
  LONGEST_READ_MILLIS("Longest read, ms", "%,.1f"),
  LOADS("Loads", "%,.0f"),
  READS("Reads", "%,.0f"),

  IDLE_CPU_PERCENT("Share of a core", "%.3f%%"),
  REDIS_COMMANDS_PER_SECOND("Redis commands/s", "%,.1f");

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
