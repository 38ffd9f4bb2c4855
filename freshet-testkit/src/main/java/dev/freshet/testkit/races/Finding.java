package dev.freshet.testkit.races;

import java.util.List;

/**
 * The worst that a policy did under one hazard.
 *
 * @param timeline the shortest run with that verdict, or nothing if it is safe
 * @param conclusion what is wrong at the end of the timeline, or that nothing was found
 * @param withoutFault whether the hazard is a fault, and a run that it spares goes just as wrong
 * @param runs how many runs were explored
 */
public record Finding(
    Hazard hazard,
    Verdict verdict,
    List<Step> timeline,
    String conclusion,
    boolean withoutFault,
    int runs) {

  /** Copies the timeline. */
  public Finding {
    timeline = List.copyOf(timeline);
  }

  /** The hazard and the verdict, in one line. */
  public String headline() {
    return hazard.title() + ": " + verdict.title() + (withoutFault ? ", even with no fault" : "");
  }

  /** The headline, the timeline and the conclusion, laid out for 80 columns. */
  @Override
  public String toString() {
    return TimelineText.of(this);
  }
}
