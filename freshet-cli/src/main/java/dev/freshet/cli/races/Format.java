package dev.freshet.cli.races;

import dev.freshet.testkit.races.KnownPolicy;

/** A way to print a report. */
interface Format {
  /** Its name on the command line. */
  String id();

  /** Every policy against every hazard. */
  String table(Report report);

  /** How one policy goes wrong under each hazard. */
  String timelines(Report report, KnownPolicy policy);
}
