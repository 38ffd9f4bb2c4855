package dev.freshet.testkit.simulator;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** How often each fault, sight and limit came up. Not thread-safe. */
final class Tally {
  private final Map<Enum<?>, Long> counts = new HashMap<>();

  long schedules;
  long faultSchedules;

  void count(Enum<?> what) {
    add(what, 1);
  }

  void add(Enum<?> what, long times) {
    counts.merge(what, times, Long::sum);
  }

  void add(Tally other) {
    other.counts.forEach(this::add);
    schedules += other.schedules;
    faultSchedules += other.faultSchedules;
  }

  long of(Enum<?> what) {
    return counts.getOrDefault(what, 0L);
  }

  @Override
  public String toString() {
    return section("Faults", Fault.values())
        + section("Seen", Sight.values())
        + section("Old values within a limit of the promise", Limit.values());
  }

  private String section(String title, Enum<?>[] kinds) {
    return Arrays.stream(kinds)
        .map(kind -> String.format(Locale.ROOT, "%,14d  %s%n", of(kind), Timeline.words(kind)))
        .collect(Collectors.joining("", title + ":\n", ""));
  }
}
