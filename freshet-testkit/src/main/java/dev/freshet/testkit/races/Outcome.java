package dev.freshet.testkit.races;

import java.util.Comparator;

/**
 * How one run went.
 *
 * @param length how many steps of its timeline show the verdict
 * @param nanos how long its operations took
 */
record Outcome(Verdict verdict, int length, long nanos, boolean faulted, String conclusion) {
  /** The worst verdict first, and then the run that is simplest to follow. */
  static final Comparator<Outcome> MOST_TELLING =
      Comparator.comparing(Outcome::verdict, Comparator.reverseOrder())
          .thenComparingInt(Outcome::length)
          .thenComparing(Outcome::faulted)
          .thenComparingLong(Outcome::nanos);
}
