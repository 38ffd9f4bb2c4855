package dev.freshet.testkit.races;

import java.time.Duration;

/**
 * One line of a timeline. The first of each shows the state before the race.
 *
 * @param delay the time since the step before, which is zero unless something stalled or waited
 * @param database the row after the step
 * @param cache the shared cache's entries after the step
 */
public record Step(
    Duration delay, String actor, Target target, String action, String database, String cache) {

  /** What a step talks to. */
  public enum Target {
    /** The shared cache. */
    CACHE,
    /** The database. */
    DATABASE,
    /** Neither, as when a call returns or a process dies. */
    NONE
  }

  /** The delay in words, such as "500 ms later". */
  public String delayInWords() {
    long millis = delay.toMillis();
    if (millis >= Duration.ofMinutes(2).toMillis()) {
      return delay.toMinutes() + " min later";
    }
    return (millis < 1000 ? millis + " ms" : Math.round(millis / 100.0) / 10.0 + " s") + " later";
  }
}
