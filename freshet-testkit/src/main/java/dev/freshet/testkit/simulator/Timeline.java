package dev.freshet.testkit.simulator;

import dev.freshet.testkit.schedule.Scheduler;
import java.util.Locale;
import java.util.function.Supplier;

/** What happened in a run, in words. Most runs are never read, so it is off unless asked for. */
final class Timeline {
  private final Scheduler scheduler;
  private final boolean wanted;
  private final StringBuilder lines = new StringBuilder();
  private boolean started;

  Timeline(Scheduler scheduler, boolean wanted) {
    this.scheduler = scheduler;
    this.wanted = wanted;
  }

  static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  void start() {
    started = wanted;
  }

  void note(Supplier<String> what) {
    if (started) {
      lines.append(
          "%12s  %-12s %s\n"
              .formatted(Times.text(scheduler.now()), scheduler.current(), what.get()));
    }
  }

  /** Where the text ends now, for {@link #upTo}. */
  int length() {
    return lines.length();
  }

  String upTo(int length) {
    return lines.substring(0, length);
  }
}
