package dev.freshet.testkit.simulator;

import java.util.Locale;

/** Virtual time is counted in nanoseconds, and written in milliseconds. */
final class Times {
  private Times() {}

  static long millis(double millis) {
    return (long) (millis * 1e6);
  }

  static String text(long nanos) {
    return String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
  }
}
