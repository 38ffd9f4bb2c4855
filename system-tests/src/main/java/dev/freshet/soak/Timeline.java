package dev.freshet.soak;

import java.io.PrintWriter;
import java.util.Locale;

/** Prints what happens, in seconds since the run began. */
record Timeline(PrintWriter out, long origin) {
  void print(long start, long end, String what) {
    out.println(span(start, end) + "  " + what);
    out.flush();
  }

  String span(long start, long end) {
    return String.format(
        Locale.ROOT, "%9.4f to %9.4f", (start - origin) / 1e9, (end - origin) / 1e9);
  }
}
